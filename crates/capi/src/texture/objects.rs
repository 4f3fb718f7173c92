//! Texture and surface objects.

use rosehip_runtime::Address;
use rosehip_runtime::texture::{Purpose, Sampling, Source, Texture, View};

use super::descriptions::Describes;
use crate::prelude::*;

fn create(
    object: Out<Address>,
    source: In<impl Describes<Source>>,
    sampling: In<impl Describes<Sampling>>,
    view: In<impl Describes<View>>,
) -> HipResult {
    let object = object.required()?;
    let (source, sampling) = (source.required()?.read()?, sampling.required()?.read()?);
    let view = view.optional().map(Describes::read).transpose()?;
    let texture = Texture::new(Context::current()?, source, sampling, view)?;
    object.write(texture.publish(Purpose::Texture));
    Ok(())
}

fn describe<T>(out: Out<impl Describes<T>>, object: Address, part: fn(&Texture) -> T) -> HipResult {
    out.required()?.write(Describes::of(part(&*Texture::find(object, Purpose::Texture)?)));
    Ok(())
}

fn destroy(object: Address, purpose: Purpose) -> HipResult {
    if object != 0 {
        Texture::destroy(object, purpose)?;
    }
    Ok(())
}

/// Makes a texture over linear or pitched memory, an array or a mipmapped array.
#[hip_api(hipCreateTextureObject)]
fn create_texture(
    object: Out<Address>,
    source: In<hipResourceDesc>,
    sampling: In<hipTextureDesc>,
    view: In<hipResourceViewDesc>,
) -> HipResult {
    create(object, source, sampling, view)
}

/// Makes a texture from descriptions in the driver's style.
#[hip_api(hipTexObjectCreate)]
fn create_driver_texture(
    object: Out<Address>,
    source: In<HIP_RESOURCE_DESC>,
    sampling: In<HIP_TEXTURE_DESC>,
    view: In<HIP_RESOURCE_VIEW_DESC>,
) -> HipResult {
    create(object, source, sampling, view)
}

/// Waits for the device and destroys a texture.
#[hip_api(hipDestroyTextureObject, hipTexObjectDestroy)]
fn destroy_texture(object: Address) -> HipResult {
    destroy(object, Purpose::Texture)
}

/// Writes which memory a texture reads.
#[hip_api(hipGetTextureObjectResourceDesc)]
fn source(out: Out<hipResourceDesc>, object: Address) -> HipResult {
    describe(out, object, |texture| texture.source)
}

/// Writes which memory a texture reads, in the driver's style.
#[hip_api(hipTexObjectGetResourceDesc)]
fn driver_source(out: Out<HIP_RESOURCE_DESC>, object: Address) -> HipResult {
    describe(out, object, |texture| texture.source)
}

/// Writes how a texture is sampled.
#[hip_api(hipGetTextureObjectTextureDesc)]
fn sampling(out: Out<hipTextureDesc>, object: Address) -> HipResult {
    describe(out, object, |texture| texture.sampling)
}

/// Writes how a texture is sampled, in the driver's style.
#[hip_api(hipTexObjectGetTextureDesc)]
fn driver_sampling(out: Out<HIP_TEXTURE_DESC>, object: Address) -> HipResult {
    describe(out, object, |texture| texture.sampling)
}

/// Writes a texture's view, or zeros if it has none.
#[hip_api(hipGetTextureObjectResourceViewDesc)]
fn view(out: Out<hipResourceViewDesc>, object: Address) -> HipResult {
    describe(out, object, |texture| texture.view.unwrap_or_default())
}

/// Writes a texture's view in the driver's style, or zeros if it has none.
#[hip_api(hipTexObjectGetResourceViewDesc)]
fn driver_view(out: Out<HIP_RESOURCE_VIEW_DESC>, object: Address) -> HipResult {
    describe(out, object, |texture| texture.view.unwrap_or_default())
}

/// Makes a surface, through which kernels read and write an array.
#[hip_api(hipCreateSurfaceObject)]
fn create_surface(object: Out<Address>, source: In<hipResourceDesc>) -> HipResult {
    let (object, source) = (object.required()?, source.required()?.read()?);
    require(matches!(source, Source::Array(_)), hipErrorInvalidValue, "a surface needs an array")?;
    let surface = Texture::new(Context::current()?, source, Sampling::default(), None)?;
    object.write(surface.publish(Purpose::Surface));
    Ok(())
}

/// Waits for the device and destroys a surface.
#[hip_api(hipDestroySurfaceObject)]
fn destroy_surface(object: Address) -> HipResult {
    destroy(object, Purpose::Surface)
}
