use crate::{error::check, ffi, memory::Values, number::prime_powers, Element, Field, Result};

/// y² = x³ + Ax² + x.
#[derive(Clone)]
pub struct Curve<'f>(pub(crate) Values<'f>);

/// A point by its x alone, of a curve or of its twist.
#[derive(Clone)]
pub struct Point<'f>(pub(crate) Values<'f>);

impl<'f> Point<'f> {
    fn written(field: &'f Field, write: impl FnOnce(ffi::Field, ffi::Out)) -> Self {
        let mut r = Values::new(field, ffi::isoforge_point_size, 1);
        write(field.raw(), r.output());
        Self(r)
    }

    /// Any x will do.
    pub fn new(x: &Element<'f>) -> Self {
        Self::written(x.0.field, |f, r| unsafe { ffi::isoforge_point_set(f, r, x.0.input(x.0.field)) })
    }

    /// The neutral point.
    pub fn infinity(field: &'f Field) -> Self {
        Self::written(field, |f, r| unsafe { ffi::isoforge_point_set_infinity(f, r) })
    }

    /// None at infinity.
    pub fn x(&self) -> Option<Element<'f>> {
        let field = self.0.field;
        let (x, is_finite) =
            field.written(|f, r| unsafe { ffi::isoforge_point_x(f, r, self.0.input(field)) });
        (is_finite != 0).then_some(x)
    }
}

impl PartialEq for Point<'_> {
    fn eq(&self, other: &Self) -> bool {
        let field = self.0.field;
        unsafe { ffi::isoforge_point_equal(field.raw(), self.0.input(field), other.0.input(field)) != 0 }
    }
}

impl<'f> Curve<'f> {
    pub(crate) fn checked(
        field: &'f Field,
        write: impl FnOnce(ffi::Field, ffi::Out) -> ffi::Status,
    ) -> Result<Self> {
        let mut r = Values::new(field, ffi::isoforge_curve_size, 1);
        check(write(field.raw(), r.output())).map(|()| Self(r))
    }

    pub(crate) fn raw(&self) -> ffi::In {
        self.0.input(self.0.field)
    }

    /// From A. It refuses 2 and -2.
    pub fn new(a: &Element<'f>) -> Result<Self> {
        Self::checked(a.0.field, |f, r| unsafe { ffi::isoforge_curve_set(f, r, a.0.input(a.0.field)) })
    }

    /// The curve on which these are P, Q and P - Q.
    pub fn through(basis: &[Point<'f>; 3]) -> Result<Self> {
        let field = basis[0].0.field;
        let [p, q, difference] = [0, 1, 2].map(|i| basis[i].0.input(field));
        Self::checked(field, |f, r| unsafe { ffi::isoforge_curve_through(f, r, p, q, difference) })
    }

    /// A.
    pub fn coefficient(&self) -> Element<'f> {
        self.0.field.written(|f, r| unsafe { ffi::isoforge_curve_coefficient(f, r, self.raw()) }).0
    }

    /// j.
    pub fn j_invariant(&self) -> Element<'f> {
        self.0.field.written(|f, r| unsafe { ffi::isoforge_curve_j_invariant(f, r, self.raw()) }).0
    }

    /// By points that depend on the curve: so many that no ordinary curve is expected to pass.
    pub fn is_supersingular_vartime(&self) -> bool {
        unsafe { ffi::isoforge_curve_is_supersingular_vartime(self.0.field.raw(), self.raw()) != 0 }
    }

    /// If not, the point is on the twist.
    pub fn contains(&self, p: &Point) -> bool {
        unsafe {
            ffi::isoforge_point_is_on_curve(self.0.field.raw(), p.0.input(self.0.field), self.raw()) != 0
        }
    }

    /// \[k\]P.
    pub fn ladder(&self, p: &Point, k: &[u8]) -> Point<'f> {
        let field = self.0.field;
        Point::written(field, |f, r| unsafe {
            ffi::isoforge_ladder(f, r, p.0.input(field), k.as_ptr(), 8 * k.len(), self.raw())
        })
    }

    /// P + \[k\]Q, from P, Q and P - Q of a basis of an order above 2.
    pub fn ladder3(&self, basis: &[Point; 3], k: &[u8]) -> Point<'f> {
        let [p, q, difference] = [0, 1, 2].map(|i| basis[i].0.input(self.0.field));
        Point::written(self.0.field, |f, r| unsafe {
            ffi::isoforge_ladder3(f, r, p, q, difference, k.as_ptr(), 8 * k.len(), self.raw())
        })
    }

    /// Fails unless the order of the point is exactly this smooth number.
    pub fn check_order_vartime(&self, p: &Point, order: &[u8]) -> Result<()> {
        let (field, order) = (self.0.field, prime_powers(order)?);
        check(unsafe {
            ffi::isoforge_check_order_vartime(
                field.raw(),
                p.0.input(field),
                order.as_ptr(),
                order.len(),
                self.raw(),
            )
        })
    }

    /// P, Q and P - Q, on a supersingular curve over Fp2, for a smooth order that divides p + 1. If the order is even, Q
    /// lies above (0, 0).
    pub fn torsion_basis_vartime(&self, order: &[u8]) -> Result<[Point<'f>; 3]> {
        let (field, order) = (self.0.field, prime_powers(order)?);
        let mut basis = Values::new(field, ffi::isoforge_point_size, 3);
        check(unsafe {
            ffi::isoforge_torsion_basis_vartime(
                field.raw(),
                basis.output(),
                order.as_ptr(),
                order.len(),
                std::ptr::null(),
                0,
                self.raw(),
                0,
                &mut 0,
            )
        })?;
        Ok([0, 1, 2].map(|i| Point(basis.nth(i, 3))))
    }
}
