//! The `#[hip_api]` attribute.
#![forbid(unsafe_code)]

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Error, FnArg, Ident, ItemFn, Pat, ReturnType, Token, Type, parse_macro_input};

/// Exports a function under one or more C names: `#[hip_api(hipHostFree, hipFreeHost)]`.
///
/// Each export guards against panics, logs, and is listed for `hipGetProcAddress` and the API
/// reference, which shows the first line of the function's documentation. A function that returns
/// `HipResult` also starts the runtime and keeps the thread's last error. Any other returns its
/// value as it is.
///
/// | Option | Effect |
/// | --- | --- |
/// | `spt` | Also exports `NAME_spt` for the first name, whose default stream is the thread's own |
/// | `without_runtime` | Works where there is no device |
/// | `unsupported` | Lists the function as one that gives `hipErrorNotSupported` |
/// | `cpu_only` | Lists it as one that does so on NVIDIA GPUs |
///
/// A `StreamArg` parameter marked `#[default]` is not in the C signature: it is the default stream.
#[proc_macro_attribute]
pub fn hip_api(
    options: proc_macro::TokenStream,
    function: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let words = parse_macro_input!(options with Punctuated::<Ident, Token![,]>::parse_terminated);
    let function = parse_macro_input!(function as ItemFn);
    expand(words.into_iter().collect(), function).unwrap_or_else(Error::into_compile_error).into()
}

struct Parameter {
    name: Ident,
    rust_type: Type,
    is_default_stream: bool,
}

struct Entry<'a> {
    function: &'a ItemFn,
    parameters: Vec<Parameter>,
    needs_runtime: bool,
    /// On the CPU, and on NVIDIA GPUs.
    support: [bool; 2],
}

fn expand(mut words: Vec<Ident>, mut function: ItemFn) -> syn::Result<TokenStream> {
    let mut option = |name: &str| words.extract_if(.., |word| word == name).count() > 0;
    let (spt, needs_runtime) = (option("spt"), !option("without_runtime"));
    let (supported, cpu_only) = (!option("unsupported"), option("cpu_only"));
    let support = [supported, supported && !cpu_only];
    let first =
        words.first().ok_or_else(|| Error::new_spanned(&function.sig, "name the export"))?;
    let parameters = function.sig.inputs.iter_mut().map(parameter).collect::<syn::Result<_>>()?;
    let entry = Entry { function: &function, parameters, needs_runtime, support };
    let plain = words.iter().map(|name| entry.export(name, false));
    let per_thread = spt.then(|| entry.export(&format_ident!("{first}_spt"), true));
    Ok(quote! {
        #[allow(clippy::too_many_arguments)]
        #function
        #(#plain)*
        #per_thread
    })
}

fn parameter(input: &mut FnArg) -> syn::Result<Parameter> {
    if let FnArg::Typed(typed) = input
        && let Pat::Ident(pattern) = &*typed.pat
    {
        let marks = typed.attrs.extract_if(.., |mark| mark.path().is_ident("default")).count();
        let (name, rust_type) = (pattern.ident.clone(), (*typed.ty).clone());
        return Ok(Parameter { name, rust_type, is_default_stream: marks > 0 });
    }
    Err(Error::new_spanned(input, "an entry point's parameters are plain names"))
}

fn is_named(rust_type: &Type, name: &str) -> bool {
    matches!(rust_type, Type::Path(path) if path.path.is_ident(name))
}

impl Entry<'_> {
    fn export(&self, symbol: &Ident, per_thread: bool) -> TokenStream {
        let in_c = self.parameters.iter().filter(|parameter| !parameter.is_default_stream);
        let (names, types): (Vec<_>, Vec<_>) = in_c.map(|p| (&p.name, &p.rust_type)).unzip();
        let labels = names.iter().map(|name| name.to_string().trim_start_matches('_').to_owned());
        let arguments = self.parameters.iter().map(|parameter| parameter.argument(per_thread));
        let (inner, needs_runtime) = (&self.function.sig.ident, self.needs_runtime);
        let body = quote!(|| self::#inner(#(#arguments),*));
        let name = symbol.to_string();
        let (output, call) = match &self.function.sig.output {
            ReturnType::Type(_, returned) if is_named(returned, "HipResult") => (
                quote!(-> ::rosehip_abi::hipError_t),
                quote!(crate::boundary::status_call(#name, #needs_runtime, #body)),
            ),
            output => (quote!(#output), quote!(crate::boundary::value_call(#body))),
        };
        let c_name = std::ffi::CString::new(name.clone()).expect("identifiers hold no zero");
        let (summary, support) = (self.summary(), self.support);
        quote! {
            #[unsafe(no_mangle)]
            #[allow(non_snake_case, unsafe_op_in_unsafe_fn, clippy::too_many_arguments)]
            unsafe extern "C" fn #symbol(#(#names: #types),*) #output {
                if crate::boundary::log::shows_calls() {
                    crate::boundary::log::call(#name, &[#((#labels, &#names)),*]);
                }
                #call
            }
            const _: () = {
                #[::linkme::distributed_slice(crate::boundary::EXPORTS)]
                static EXPORT: crate::boundary::Export = crate::boundary::Export {
                    name: #c_name,
                    address: || #symbol as *mut ::std::ffi::c_void,
                    #[cfg(test)]
                    description: crate::boundary::Description {
                        module: module_path!(),
                        summary: #summary,
                        support: [#(#support),*],
                        parameter_sizes: &[#(size_of::<#types>()),*],
                    },
                };
            };
        }
    }

    /// The first paragraph of the function's documentation.
    fn summary(&self) -> String {
        let lines = self.function.attrs.iter().filter_map(|attribute| {
            match &attribute.meta.require_name_value().ok()?.value {
                syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
                _ => None,
            }
        });
        lines.take_while(|line| !line.is_empty()).collect::<String>().trim().to_owned()
    }
}

impl Parameter {
    fn argument(&self, per_thread: bool) -> TokenStream {
        let name = &self.name;
        let value = match self.is_default_stream {
            true => quote!(crate::boundary::StreamArg::NULL),
            false => quote!(#name),
        };
        if per_thread && is_named(&self.rust_type, "StreamArg") {
            return quote!(#value.or_per_thread());
        }
        value
    }
}
