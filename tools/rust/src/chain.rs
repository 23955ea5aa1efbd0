use crate::memory::{Handle, Values};
use crate::{error::check, ffi, number::prime_powers, Curve, Element, Field, FullPoint, Point, Result};

/// The isogenies of one smooth degree, planned once for this machine.
pub struct Chain<'f> {
    handle: Handle,
    field: &'f Field,
}

impl<'f> Chain<'f> {
    /// `threads` is the most that a walk may use.
    pub fn new(field: &'f Field, degree: &[u8], threads: u32) -> Result<Self> {
        let (degree, options) = (prime_powers(degree)?, ffi::Options::new([0, threads, 0, 0]));
        let create = |r| unsafe {
            ffi::isoforge_chain_create(r, field.raw(), degree.as_ptr(), degree.len(), &options)
        };
        Ok(Self { handle: unsafe { Handle::new(create, ffi::isoforge_chain_destroy) }?, field })
    }

    /// The isogeny of a kernel whose order is the degree. On the way, it replaces the points by their images.
    pub fn walk<'c>(
        &'c mut self,
        curve: &Curve<'f>,
        kernel: &Point,
        points: &mut [Point<'f>],
    ) -> Result<Isogeny<'c, 'f>> {
        let (field, count) = (self.field, points.len());
        let mut row = Values::gather(field, points.iter().map(|p| &p.0));
        let images = row.output();
        check(unsafe {
            ffi::isoforge_chain_walk(
                self.handle.raw,
                images,
                images,
                count,
                kernel.0.input(field),
                curve.0.input(field),
            )
        })?;
        for (i, point) in points.iter_mut().enumerate() {
            point.0 = row.nth(i, count);
        }
        Ok(Isogeny { chain: self, domain: curve.clone() })
    }
}

/// The last walk of a chain.
pub struct Isogeny<'c, 'f> {
    chain: &'c mut Chain<'f>,
    domain: Curve<'f>,
}

impl<'f> Isogeny<'_, 'f> {
    /// Fails only over Fp, for some even degrees, where the codomain has no Montgomery model.
    pub fn codomain(&self) -> Result<Curve<'f>> {
        Curve::checked(self.chain.field, |_, r| unsafe {
            ffi::isoforge_chain_codomain(self.chain.handle.raw, r)
        })
    }

    /// That of the codomain.
    pub fn j_invariant(&self) -> Element<'f> {
        self.chain
            .field
            .written(|_, r| unsafe { ffi::isoforge_chain_j_invariant(self.chain.handle.raw, r) })
            .0
    }

    /// The image of any point.
    pub fn evaluate(&mut self, point: &Point<'f>) -> Point<'f> {
        let mut image = point.clone();
        unsafe {
            ffi::isoforge_chain_evaluate(
                self.chain.handle.raw,
                image.0.output(),
                point.0.input(self.chain.field),
                1,
            )
        };
        image
    }

    /// The same with y. The time depends on the domain, but not on the point.
    pub fn evaluate_full_vartime(&mut self, point: &FullPoint<'f>) -> Result<FullPoint<'f>> {
        let (mut image, point) = (point.clone(), point.0.input(self.chain.field));
        check(unsafe {
            ffi::isoforge_chain_evaluate_full_vartime(
                self.chain.handle.raw,
                image.0.output(),
                point,
                1,
                self.domain.raw(),
            )
        })?;
        Ok(image)
    }
}
