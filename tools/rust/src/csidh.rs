use crate::{error::check, ffi, memory::Handle, Field, Result, Secret};
use std::marker::PhantomData;

/// Zero asks for the default.
#[derive(Clone, Copy, Debug, Default)]
pub struct CsidhOptions {
    /// Faster, but the time reveals the secret.
    pub variable_time: bool,
    /// Exponents lie in \[-bound, bound\]; by default 5. CTIDH has bounds of its own.
    pub bound: u32,
    /// The most that an action may use; by default 1.
    pub threads: u32,
}

impl CsidhOptions {
    fn tagged(self) -> ffi::Options {
        ffi::Options::new([self.variable_time.into(), self.bound, self.threads, 0])
    }
}

/// Whose bytes a key is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyFormat {
    /// Ours.
    Native = 0,
    /// Those of highctidh.
    Highctidh = 1,
    /// Those of CIRCL.
    Circl = 2,
}

/// CSIDH or CTIDH. A secret is one exponent for each prime, and a public key the bytes of A.
pub struct Csidh<'f>(Handle, PhantomData<&'f Field>);

impl<'f> Csidh<'f> {
    /// Over an Fp where p + 1 is smooth and a multiple of 4.
    pub fn new(field: &'f Field, options: CsidhOptions) -> Result<Self> {
        let create = |r| unsafe { ffi::isoforge_csidh_create(r, field.raw(), &options.tagged()) };
        Ok(Self(unsafe { Handle::new(create, ffi::isoforge_csidh_destroy) }?, PhantomData))
    }

    /// One of highctidh's sets: 511, 512, 1024 or 2048.
    pub fn ctidh(set: u32, options: CsidhOptions) -> Result<Self> {
        let create = |r| unsafe { ffi::isoforge_ctidh_create(r, std::ptr::null(), set, &options.tagged()) };
        Ok(Self(unsafe { Handle::new(create, ffi::isoforge_csidh_destroy) }?, PhantomData))
    }

    /// Ascending.
    pub fn primes(&self) -> &[u32] {
        // SAFETY: the array lasts as long as the handle.
        unsafe {
            std::slice::from_raw_parts(
                ffi::isoforge_csidh_primes(self.0.raw),
                ffi::isoforge_csidh_prime_count(self.0.raw),
            )
        }
    }

    fn blank_key(&self, format: KeyFormat) -> Vec<u8> {
        vec![0; unsafe { ffi::isoforge_csidh_key_size(self.0.raw, format as u32) }]
    }

    /// Uniform on the key space.
    pub fn generate_secret(&mut self) -> Result<Secret<i16>> {
        let mut secret = Secret::zeros(self.primes().len());
        check(unsafe { ffi::isoforge_csidh_generate_secret(self.0.raw, secret.as_mut_ptr(), secret.len()) })
            .map(|()| secret)
    }

    /// The action on the curve A = 0.
    pub fn public_key(&mut self, secret: &[i16]) -> Result<Vec<u8>> {
        self.act(&self.blank_key(KeyFormat::Native), secret).map(|key| key.to_vec())
    }

    /// Fails, with the reason, unless the key is valid.
    pub fn validate(&mut self, key: &[u8]) -> Result<()> {
        check(unsafe { ffi::isoforge_csidh_validate(self.0.raw, key.as_ptr(), key.len()) })
    }

    /// Validates the key and applies the secret. Hash the result of an exchange before use.
    pub fn act(&mut self, key: &[u8], secret: &[i16]) -> Result<Secret> {
        let mut r = Secret::zeros(key.len());
        check(unsafe {
            ffi::isoforge_csidh_act(
                self.0.raw,
                r.as_mut_ptr(),
                key.as_ptr(),
                key.len(),
                secret.as_ptr(),
                secret.len(),
            )
        })
        .map(|()| r)
    }

    /// Validates a public key of another library's, and gives it in our format.
    pub fn import_key(&mut self, bytes: &[u8], format: KeyFormat) -> Result<Vec<u8>> {
        let mut r = self.blank_key(KeyFormat::Native);
        check(unsafe {
            ffi::isoforge_csidh_import_key(
                self.0.raw,
                r.as_mut_ptr(),
                r.len(),
                bytes.as_ptr(),
                bytes.len(),
                format as u32,
            )
        })
        .map(|()| r)
    }

    /// The other way, also for the result of an exchange.
    pub fn export_key(&mut self, key: &[u8], format: KeyFormat) -> Result<Vec<u8>> {
        let mut r = self.blank_key(format);
        check(unsafe {
            ffi::isoforge_csidh_export_key(
                self.0.raw,
                r.as_mut_ptr(),
                r.len(),
                key.as_ptr(),
                key.len(),
                format as u32,
            )
        })
        .map(|()| r)
    }

    /// The exponents of a secret key's bytes.
    pub fn import_secret(&mut self, bytes: &[u8], format: KeyFormat) -> Result<Secret<i16>> {
        let mut r = Secret::zeros(self.primes().len());
        check(unsafe {
            ffi::isoforge_csidh_import_secret(
                self.0.raw,
                r.as_mut_ptr(),
                r.len(),
                bytes.as_ptr(),
                bytes.len(),
                format as u32,
            )
        })
        .map(|()| r)
    }

    /// The other way.
    pub fn export_secret(&mut self, secret: &[i16], format: KeyFormat) -> Result<Secret> {
        let mut r = Secret::zeros(unsafe { ffi::isoforge_csidh_secret_size(self.0.raw, format as u32) });
        check(unsafe {
            ffi::isoforge_csidh_export_secret(
                self.0.raw,
                r.as_mut_ptr(),
                r.len(),
                secret.as_ptr(),
                secret.len(),
                format as u32,
            )
        })
        .map(|()| r)
    }
}
