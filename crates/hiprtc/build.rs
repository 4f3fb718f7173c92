fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libhiprtc.so.7");
    println!("cargo::rerun-if-changed=build.rs");
}
