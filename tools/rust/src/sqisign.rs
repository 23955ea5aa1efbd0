use crate::{error::check, ffi, memory::Handle, Field, Result};
use std::marker::PhantomData;

/// Verifies signatures of SQIsign 2.0. It does not sign.
pub struct Sqisign<'f>(Handle, PhantomData<&'f Field>);

impl<'f> Sqisign<'f> {
    /// Over the Fp2 of `sqisign-248`, `sqisign-376` or `sqisign-500`, for level 1, 3 or 5.
    pub fn new(field: &'f Field, threads: u32) -> Result<Self> {
        let options = ffi::Options::new([threads, 0, 0, 0]);
        let create = |r| unsafe { ffi::isoforge_sqisign_create(r, field.raw(), &options) };
        Ok(Self(unsafe { Handle::new(create, ffi::isoforge_sqisign_destroy) }?, PhantomData))
    }

    /// `Ok` means that the signature is valid. Any bytes will do.
    pub fn verify(&mut self, public_key: &[u8], signature: &[u8], message: &[u8]) -> Result<()> {
        let job = [public_key, signature, message].map(|part| ffi::Bytes(part.as_ptr(), part.len()));
        check(unsafe { ffi::isoforge_sqisign_verify(self.0.raw, &job) })
    }
}
