use crate::ffi;
use std::{ffi::CStr, fmt};

/// A status other than `ISOFORGE_OK`. It displays as a sentence that names the cause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Error(pub(crate) ffi::Status);

/// What a call that can fail returns.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Its number in `<isoforge/status.h>`, which never changes.
    pub fn status(self) -> u32 {
        self.0
    }
}

pub(crate) fn check(status: ffi::Status) -> Result<()> {
    match status {
        0 => Ok(()),
        _ => Err(Error(status)),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: the text is static, and never null.
        out.write_str(&unsafe { CStr::from_ptr(ffi::isoforge_status_message(self.0)) }.to_string_lossy())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Error({}: {self})", self.0)
    }
}

impl std::error::Error for Error {}
