use crate::memory::{Handle, Values};
use crate::{error::check, ffi, number, number::c_text, Result};
use std::{fmt, ops};

/// Fp, or Fp2 = Fp\[i\]/(i² + 1). It never changes, so threads may share it.
pub struct Field(Handle);

// SAFETY: no call writes to a field.
unsafe impl Sync for Field {}

impl Field {
    /// From a preset's name or an expression, as for [`number()`].
    pub fn fp(prime: &str) -> Result<Self> {
        Self::new(&number(prime)?, 1)
    }

    /// The same, for p = 3 mod 4.
    pub fn fp2(prime: &str) -> Result<Self> {
        Self::new(&number(prime)?, 2)
    }

    /// From the bytes of an odd prime, with the degree 1 or 2.
    pub fn new(prime: &[u8], degree: u32) -> Result<Self> {
        let options = ffi::Options::new([degree, 0, 0, 0]);
        unsafe {
            Handle::new(
                |r| ffi::isoforge_field_create(r, prime.as_ptr(), prime.len(), &options),
                ffi::isoforge_field_destroy,
            )
            .map(Self)
        }
    }

    pub(crate) fn raw(&self) -> ffi::Field {
        self.0.raw
    }

    /// 1 or 2.
    pub fn degree(&self) -> u32 {
        unsafe { ffi::isoforge_field_degree(self.raw()) }
    }

    /// The length of an element's canonical bytes.
    pub fn encoded_size(&self) -> usize {
        unsafe { ffi::isoforge_encoded_size(self.raw()) }
    }

    /// A new element that `write` fills in, and what that returns.
    pub(crate) fn written<T>(&self, write: impl FnOnce(ffi::Field, ffi::Out) -> T) -> (Element<'_>, T) {
        let mut r = Values::new(self, ffi::isoforge_element_size, 1);
        let outcome = write(self.raw(), r.output());
        (Element(r), outcome)
    }

    pub(crate) fn checked(
        &self,
        write: impl FnOnce(ffi::Field, ffi::Out) -> ffi::Status,
    ) -> Result<Element<'_>> {
        let (r, status) = self.written(write);
        check(status).map(|()| r)
    }

    /// A small integer.
    pub fn element(&self, value: u32) -> Element<'_> {
        self.written(|f, r| unsafe { ffi::isoforge_set_small(f, r, value) }).0
    }

    /// From an expression in the field, such as `-1` or `5*i + 3`.
    pub fn parse(&self, text: &str) -> Result<Element<'_>> {
        let text = c_text(text)?;
        self.checked(|f, r| unsafe { ffi::isoforge_element_from_text(f, r, text.as_ptr()) })
    }

    /// real + imaginary · i, from two integers below p.
    pub fn element_from_parts(&self, real: &[u8], imaginary: &[u8]) -> Result<Element<'_>> {
        self.checked(|f, r| unsafe {
            ffi::isoforge_element_from_parts(
                f,
                r,
                real.as_ptr(),
                real.len(),
                imaginary.as_ptr(),
                imaginary.len(),
            )
        })
    }

    /// The inverse of [`Element::encode`]. It refuses a part that is not below p.
    pub fn decode(&self, bytes: &[u8]) -> Result<Element<'_>> {
        self.checked(|f, r| unsafe { ffi::isoforge_decode(f, r, bytes.as_ptr(), bytes.len()) })
    }
}

/// It has `+`, `-` and `*`. The forms that assign, or that take their left side by value, do not allocate.
#[derive(Clone)]
pub struct Element<'f>(pub(crate) Values<'f>);

impl Element<'_> {
    fn raw(&self) -> ffi::In {
        self.0.input(self.0.field)
    }

    fn mapped<T>(&self, map: unsafe extern "C" fn(ffi::Field, ffi::Out, ffi::In) -> T) -> (Self, T) {
        self.0.field.written(|f, r| unsafe { map(f, r, self.raw()) })
    }

    /// The residue in as many bytes as p has. In Fp2, the real part and then the imaginary one.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.0.field.encoded_size()];
        unsafe { ffi::isoforge_encode(self.0.field.raw(), bytes.as_mut_ptr(), bytes.len(), self.raw()) };
        bytes
    }

    /// self².
    pub fn square(&self) -> Self {
        self.mapped(ffi::isoforge_sqr).0
    }

    /// self^p.
    pub fn conjugate(&self) -> Self {
        self.mapped(ffi::isoforge_conjugate).0
    }

    /// None for zero.
    pub fn invert(&self) -> Option<Self> {
        let (r, exists) = self.mapped(ffi::isoforge_invert);
        (exists != 0).then_some(r)
    }

    /// The root whose first nonzero part is even, if there is one.
    pub fn sqrt(&self) -> Option<Self> {
        let (r, exists) = self.mapped(ffi::isoforge_sqrt);
        (exists != 0).then_some(r)
    }

    /// Only the length of the exponent affects the time.
    pub fn pow(&self, exponent: &[u8]) -> Self {
        self.0
            .field
            .written(|f, r| unsafe { ffi::isoforge_pow(f, r, self.raw(), exponent.as_ptr(), exponent.len()) })
            .0
    }

    /// Whether it is 0.
    pub fn is_zero(&self) -> bool {
        unsafe { ffi::isoforge_is_zero(self.0.field.raw(), self.raw()) != 0 }
    }

    /// Zero is a square.
    pub fn is_square(&self) -> bool {
        unsafe { ffi::isoforge_is_square(self.0.field.raw(), self.raw()) != 0 }
    }

    /// Becomes `other` if the condition holds, without a branch.
    pub fn assign_if(&mut self, other: &Element, condition: bool) {
        let (field, own) = (self.0.field, self.0.output());
        unsafe { ffi::isoforge_select(field.raw(), own, other.0.input(field), own, condition.into()) }
    }
}

macro_rules! operator {
    ($Operator:ident $operate:ident, $Assign:ident $assign:ident, $call:ident) => {
        impl ops::$Assign<&Element<'_>> for Element<'_> {
            fn $assign(&mut self, other: &Element) {
                let (field, own) = (self.0.field, self.0.output());
                unsafe { ffi::$call(field.raw(), own, own, other.0.input(field)) }
            }
        }

        impl<'f, Other: std::borrow::Borrow<Element<'f>>> ops::$Operator<Other> for Element<'f> {
            type Output = Self;
            fn $operate(mut self, other: Other) -> Self {
                ops::$Assign::$assign(&mut self, other.borrow());
                self
            }
        }

        impl<'f, Other: std::borrow::Borrow<Element<'f>>> ops::$Operator<Other> for &Element<'f> {
            type Output = Element<'f>;
            fn $operate(self, other: Other) -> Element<'f> {
                ops::$Operator::$operate(self.clone(), other)
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, isoforge_add);
operator!(Sub sub, SubAssign sub_assign, isoforge_sub);
operator!(Mul mul, MulAssign mul_assign, isoforge_mul);

impl<'f> ops::Neg for &Element<'f> {
    type Output = Element<'f>;
    fn neg(self) -> Element<'f> {
        self.mapped(ffi::isoforge_negate).0
    }
}

impl ops::Neg for Element<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        -&self
    }
}

impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        unsafe { ffi::isoforge_equal(self.0.field.raw(), self.raw(), other.0.input(self.0.field)) != 0 }
    }
}

impl Eq for Element<'_> {}

impl fmt::Display for Element<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let field = self.0.field.raw();
        let mut text = vec![0; unsafe { ffi::isoforge_element_text_size(field) }];
        check(unsafe { ffi::isoforge_element_to_text(field, text.as_mut_ptr(), text.len(), self.raw()) })
            .map_err(|_| fmt::Error)?;
        out.pad(String::from_utf8_lossy(&text).trim_end_matches('\0'))
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
