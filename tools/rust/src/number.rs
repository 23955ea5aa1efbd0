use crate::{error::check, ffi, Error, Result, Secret};
use std::ffi::CString;

pub(crate) fn c_text(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error(ffi::INVALID_TEXT))
}

/// The bytes of a preset's name, of decimal or `0x` hex, or of an expression such as `2^216*3^137-1`.
pub fn number(text: &str) -> Result<Vec<u8>> {
    let mut bytes = vec![0; ffi::MAX_NUMBER_BYTES];
    let mut length = bytes.len();
    check(unsafe {
        ffi::isoforge_number_from_text(bytes.as_mut_ptr(), &mut length, c_text(text)?.as_ptr())
    })?;
    Ok(bytes[..length].to_vec())
}

/// A uniform secret below a positive bound, from the system's generator.
pub fn random_scalar(bound: &[u8]) -> Result<Secret> {
    let mut k = Secret::zeros(bound.len());
    check(unsafe { ffi::isoforge_random_scalar(k.as_mut_ptr(), bound.as_ptr(), bound.len()) }).map(|()| k)
}

pub(crate) fn prime_powers(n: &[u8]) -> Result<Vec<ffi::PrimePower>> {
    let mut factors = vec![ffi::PrimePower::default(); n.len() + 16];
    let mut count = factors.len();
    check(unsafe {
        ffi::isoforge_factor_vartime(factors.as_mut_ptr(), &mut count, n.as_ptr(), n.len(), ffi::MAX_DEGREE)
    })?;
    factors.truncate(count);
    Ok(factors)
}
