use crate::{error::check, ffi, memory::Values, number::prime_powers, Curve, Element, Point, Result};

/// A point (x, y). It does not know its curve, so the group law and the pairings are methods of [`Curve`].
#[derive(Clone)]
pub struct FullPoint<'f>(pub(crate) Values<'f>);

impl<'f> FullPoint<'f> {
    /// None at infinity.
    pub fn xy(&self) -> Option<(Element<'f>, Element<'f>)> {
        let field = self.0.field;
        let (x, (y, is_finite)) = field.written(|_, x| {
            field.written(|f, y| unsafe { ffi::isoforge_full_point_xy(f, x, y, self.0.input(field)) })
        });
        (is_finite != 0).then_some((x, y))
    }

    /// Drops y.
    pub fn project(&self) -> Point<'f> {
        let field = self.0.field;
        let mut r = Values::new(field, ffi::isoforge_point_size, 1);
        unsafe { ffi::isoforge_project(field.raw(), r.output(), self.0.input(field)) };
        Point(r)
    }
}

impl std::ops::Neg for FullPoint<'_> {
    type Output = Self;
    fn neg(mut self) -> Self {
        let own = self.0.output();
        unsafe { ffi::isoforge_full_point_negate(self.0.field.raw(), own, own) };
        self
    }
}

impl PartialEq for FullPoint<'_> {
    fn eq(&self, other: &Self) -> bool {
        let field = self.0.field;
        unsafe { ffi::isoforge_full_point_equal(field.raw(), self.0.input(field), other.0.input(field)) != 0 }
    }
}

type Pairing =
    unsafe extern "C" fn(ffi::Field, ffi::Out, ffi::In, ffi::In, *const u8, usize, ffi::In) -> ffi::Status;

impl<'f> Curve<'f> {
    fn full_point<T>(&self, write: impl FnOnce(ffi::Field, ffi::Out) -> T) -> (FullPoint<'f>, T) {
        let mut r = Values::new(self.0.field, ffi::isoforge_full_point_size, 1);
        let outcome = write(self.0.field.raw(), r.output());
        (FullPoint(r), outcome)
    }

    /// Fails unless (x, y) is on the curve.
    pub fn point(&self, x: &Element, y: &Element) -> Result<FullPoint<'f>> {
        let (x, y) = (x.0.input(self.0.field), y.0.input(self.0.field));
        let (p, status) =
            self.full_point(|f, r| unsafe { ffi::isoforge_full_point_set(f, r, x, y, self.raw()) });
        check(status).map(|()| p)
    }

    /// With the y that [`Element::sqrt`] picks. Fails on the twist.
    pub fn lift(&self, p: &Point) -> Result<FullPoint<'f>> {
        let (p, status) =
            self.full_point(|f, r| unsafe { ffi::isoforge_lift(f, r, p.0.input(self.0.field), self.raw()) });
        check(status).map(|()| p)
    }

    /// From P, Q and P - Q to two points with that difference.
    pub fn lift_basis(&self, basis: &[Point; 3]) -> Result<[FullPoint<'f>; 2]> {
        let field = self.0.field;
        let xs = Values::gather(field, basis.iter().map(|p| &p.0));
        let mut r = Values::new(field, ffi::isoforge_full_point_size, 2);
        check(unsafe { ffi::isoforge_lift_basis(field.raw(), r.output(), xs.input(field), self.raw()) })?;
        Ok([0, 1].map(|i| FullPoint(r.nth(i, 2))))
    }

    /// P + Q, for all points.
    pub fn add(&self, p: &FullPoint, q: &FullPoint) -> FullPoint<'f> {
        let (p, q) = (p.0.input(self.0.field), q.0.input(self.0.field));
        self.full_point(|f, r| unsafe { ffi::isoforge_full_point_add(f, r, p, q, self.raw()) }).0
    }

    /// \[k\]P.
    pub fn multiply(&self, p: &FullPoint, k: &[u8]) -> FullPoint<'f> {
        let p = p.0.input(self.0.field);
        self.full_point(|f, r| unsafe {
            ffi::isoforge_full_point_mul(f, r, p, k.as_ptr(), 8 * k.len(), self.raw())
        })
        .0
    }

    fn paired(&self, pairing: Pairing, p: &FullPoint, q: &FullPoint, order: &[u8]) -> Result<Element<'f>> {
        let (p, q) = (p.0.input(self.0.field), q.0.input(self.0.field));
        self.0.field.checked(|f, r| unsafe { pairing(f, r, p, q, order.as_ptr(), order.len(), self.raw()) })
    }

    /// The Weil pairing, in PARI's convention.
    pub fn weil_vartime(&self, p: &FullPoint, q: &FullPoint, order: &[u8]) -> Result<Element<'f>> {
        self.paired(ffi::isoforge_weil_vartime, p, q, order)
    }

    /// The reduced Tate pairing, likewise.
    pub fn tate_vartime(&self, p: &FullPoint, q: &FullPoint, order: &[u8]) -> Result<Element<'f>> {
        self.paired(ffi::isoforge_tate_vartime, p, q, order)
    }

    /// The j and k of point = \[j\]P + \[k\]Q in a basis of a smooth order. Each is as long as the order.
    pub fn coordinates_vartime(
        &self,
        point: &FullPoint,
        basis: &[FullPoint; 2],
        order: &[u8],
    ) -> Result<[Vec<u8>; 2]> {
        let (field, factors) = (self.0.field, prime_powers(order)?);
        let basis = Values::gather(field, basis.iter().map(|p| &p.0));
        let (mut j, mut k) = (vec![0; order.len()], vec![0; order.len()]);
        check(unsafe {
            ffi::isoforge_coordinates_vartime(
                field.raw(),
                j.as_mut_ptr(),
                k.as_mut_ptr(),
                order.len(),
                point.0.input(field),
                basis.input(field),
                factors.as_ptr(),
                factors.len(),
                self.raw(),
            )
        })?;
        Ok([j, k])
    }
}
