//! What makes the calls into C safe. A `Values` has the size that its field gives it, and hands out its pointer only
//! for that field. A `Handle` is a live object of C's. Every other argument is a slice with its own length.

use crate::{error::check, ffi, Field, Result};
use std::ffi::c_void;
use std::ops::{Deref, DerefMut};

/// A vector that is wiped when it is dropped.
#[derive(Clone)]
pub struct Secret<T: Copy + Default = u8>(Box<[T]>);

impl<T: Copy + Default> Secret<T> {
    pub(crate) fn zeros(length: usize) -> Self {
        Self(vec![T::default(); length].into())
    }
}

impl<T: Copy + Default> Deref for Secret<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Copy + Default> DerefMut for Secret<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T: Copy + Default> Drop for Secret<T> {
    fn drop(&mut self) {
        // SAFETY: a reference is valid for a write.
        self.0.iter_mut().for_each(|entry| unsafe { std::ptr::write_volatile(entry, T::default()) });
    }
}

/// A row of elements, curves or points.
#[derive(Clone)]
pub(crate) struct Values<'f> {
    pub field: &'f Field,
    words: Secret<u64>,
}

impl<'f> Values<'f> {
    pub fn new(field: &'f Field, size_in: unsafe extern "C" fn(ffi::Field) -> usize, count: usize) -> Self {
        // SAFETY: the field is live.
        let words = unsafe { size_in(field.raw()) } / 8;
        Self { field, words: Secret::zeros(words.checked_mul(count).expect("too many values")) }
    }

    /// Copies values of one kind into a row.
    pub fn gather<'a>(field: &'f Field, values: impl Iterator<Item = &'a Values<'a>> + Clone) -> Self {
        let mut words = Secret::zeros(values.clone().map(|value| value.words.len()).sum());
        for (index, value) in values.enumerate() {
            value.check_field(field);
            words[index * value.words.len()..][..value.words.len()].copy_from_slice(&value.words);
        }
        Self { field, words }
    }

    /// One of the `count` values in a row.
    pub fn nth(&self, index: usize, count: usize) -> Self {
        let size = self.words.len() / count;
        Self { field: self.field, words: Secret(self.words[index * size..][..size].into()) }
    }

    fn check_field(&self, field: &Field) {
        assert!(self.field.raw() == field.raw(), "the operands belong to different fields");
    }

    pub fn input(&self, field: &Field) -> ffi::In {
        self.check_field(field);
        self.words.as_ptr()
    }

    pub fn output(&mut self) -> ffi::Out {
        self.words.as_mut_ptr()
    }
}

pub(crate) struct Handle {
    pub raw: *mut c_void,
    destroy: unsafe extern "C" fn(*mut c_void),
}

// SAFETY: no object of the library belongs to a thread.
unsafe impl Send for Handle {}

impl Handle {
    /// # Safety
    /// If `create` succeeds, it has written an object that `destroy` takes.
    pub unsafe fn new(
        create: impl FnOnce(*mut *mut c_void) -> ffi::Status,
        destroy: unsafe extern "C" fn(*mut c_void),
    ) -> Result<Self> {
        let mut raw = std::ptr::null_mut();
        check(create(&mut raw)).map(|()| Self { raw, destroy })
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: by the contract of new().
        unsafe { (self.destroy)(self.raw) }
    }
}
