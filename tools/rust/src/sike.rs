use crate::{error::check, ffi, memory::Handle, Field, Result, Secret};
use std::{marker::PhantomData, ptr::null};

/// SIKE, which is **broken**: a public key gives its secret away in minutes. It is here as a benchmark only.
pub struct Sike<'f>(Handle, PhantomData<&'f Field>);

impl<'f> Sike<'f> {
    /// Over the Fp2 of p434, p503, p610 or p751.
    pub fn new(field: &'f Field, threads: u32) -> Result<Self> {
        let create =
            |r| unsafe { ffi::isoforge_sike_create(r, field.raw(), &ffi::Options::new([threads, 0, 0, 0])) };
        Ok(Self(unsafe { Handle::new(create, ffi::isoforge_sike_destroy) }?, PhantomData))
    }

    fn sizes(&self) -> &ffi::SikeSizes {
        // SAFETY: they last as long as the handle.
        unsafe { &*ffi::isoforge_sike_get_sizes(self.0.raw) }
    }

    /// A public key and its secret key.
    pub fn keygen(&mut self) -> Result<(Vec<u8>, Secret)> {
        let (mut public, mut secret) =
            (vec![0; self.sizes().public_key], Secret::zeros(self.sizes().secret_key));
        check(unsafe {
            ffi::isoforge_sike_keygen(
                self.0.raw,
                public.as_mut_ptr(),
                public.len(),
                secret.as_mut_ptr(),
                secret.len(),
                null(),
                0,
            )
        })?;
        Ok((public, secret))
    }

    /// A ciphertext and its shared secret.
    pub fn encaps(&mut self, public: &[u8]) -> Result<(Vec<u8>, Secret)> {
        let (mut text, mut shared) =
            (vec![0; self.sizes().ciphertext], Secret::zeros(self.sizes().shared_secret));
        check(unsafe {
            ffi::isoforge_sike_encaps(
                self.0.raw,
                text.as_mut_ptr(),
                text.len(),
                shared.as_mut_ptr(),
                shared.len(),
                public.as_ptr(),
                public.len(),
                null(),
                0,
            )
        })?;
        Ok((text, shared))
    }

    /// A forged ciphertext of the right length gives an unrelated secret.
    pub fn decaps(&mut self, secret: &[u8], text: &[u8]) -> Result<Secret> {
        let mut r = Secret::zeros(self.sizes().shared_secret);
        check(unsafe {
            ffi::isoforge_sike_decaps(
                self.0.raw,
                r.as_mut_ptr(),
                r.len(),
                secret.as_ptr(),
                secret.len(),
                text.as_ptr(),
                text.len(),
            )
        })
        .map(|()| r)
    }
}
