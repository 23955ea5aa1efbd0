use crate::{error::check, ffi, memory::Handle, Field, Result, Secret};

/// A side of [`Sidh`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    /// Her degree is the power of 2 in p + 1.
    Alice = 0,
    /// His is the odd smooth part.
    Bob = 1,
}

/// SIDH, which is **broken**: a public key gives its secret away in minutes. It is here as a benchmark only.
pub struct Sidh<'f> {
    handle: Handle,
    field: &'f Field,
}

impl<'f> Sidh<'f> {
    /// Over an Fp2 where 4 and a small odd prime divide p + 1.
    pub fn new(field: &'f Field, threads: u32) -> Result<Self> {
        let create =
            |r| unsafe { ffi::isoforge_sidh_create(r, field.raw(), &ffi::Options::new([0, threads, 0, 0])) };
        Ok(Self { handle: unsafe { Handle::new(create, ffi::isoforge_sidh_destroy) }?, field })
    }

    /// From the system's generator.
    pub fn generate_secret(&self, party: Party) -> Result<Secret> {
        let mut r = Secret::zeros(unsafe { ffi::isoforge_sidh_secret_size(self.handle.raw, party as u32) });
        check(unsafe {
            ffi::isoforge_sidh_generate_secret(self.handle.raw, party as u32, r.as_mut_ptr(), r.len())
        })
        .map(|()| r)
    }

    /// The bytes of x(P), x(Q) and x(P - Q).
    pub fn public_key(&mut self, party: Party, secret: &[u8]) -> Result<Vec<u8>> {
        let mut r = vec![0; 3 * self.field.encoded_size()];
        check(unsafe {
            ffi::isoforge_sidh_public_key(
                self.handle.raw,
                party as u32,
                r.as_mut_ptr(),
                r.len(),
                secret.as_ptr(),
                secret.len(),
            )
        })
        .map(|()| r)
    }

    /// The bytes of the shared j-invariant. `key` is the other party's.
    pub fn agree(&mut self, party: Party, key: &[u8], secret: &[u8]) -> Result<Secret> {
        let mut r = Secret::zeros(self.field.encoded_size());
        check(unsafe {
            ffi::isoforge_sidh_agree(
                self.handle.raw,
                party as u32,
                r.as_mut_ptr(),
                r.len(),
                key.as_ptr(),
                key.len(),
                secret.as_ptr(),
                secret.len(),
            )
        })
        .map(|()| r)
    }
}
