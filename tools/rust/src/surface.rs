use crate::memory::{Handle, Values};
use crate::{error::check, ffi, Curve, Field, FullPoint, Point, Result};

/// (2^n, 2^n)-isogenies between products of two curves over Fp2. A point of a product is one point on each curve.
pub struct SurfaceChain<'f> {
    handle: Handle,
    field: &'f Field,
}

impl<'f> SurfaceChain<'f> {
    /// For every n from 2 to `most_steps`.
    pub fn new(field: &'f Field, most_steps: u32, threads: u32) -> Result<Self> {
        let options = ffi::Options::new([threads, 0, 0, 0]);
        let create = |r| unsafe { ffi::isoforge_surface_chain_create(r, field.raw(), most_steps, &options) };
        Ok(Self { handle: unsafe { Handle::new(create, ffi::isoforge_surface_chain_destroy) }?, field })
    }

    /// The codomain, and the images of the points. The two generators have order 2^(n + extra), where `extra` is 2 or
    /// 0, and their multiples by 2^extra generate the kernel.
    pub fn walk(
        &mut self,
        domain: &[Curve; 2],
        generators: &[[FullPoint; 2]; 2],
        n: u32,
        extra: u32,
        points: &[[FullPoint; 2]],
    ) -> Result<([Curve<'f>; 2], Vec<[Point<'f>; 2]>)> {
        let (chain, field, count) = (self.handle.raw, self.field, points.len());
        let mut curves = Values::gather(field, domain.iter().map(|curve| &curve.0));
        let kernel = Values::gather(field, generators.iter().flatten().map(|p| &p.0));
        let points = Values::gather(field, points.iter().flatten().map(|p| &p.0));
        let mut images = Values::new(field, ffi::isoforge_point_size, 2 * count);
        unsafe {
            check(ffi::isoforge_surface_chain_walk(
                chain,
                images.output(),
                points.input(field),
                count,
                kernel.input(field),
                n,
                extra,
                curves.input(field),
            ))?;
            ffi::isoforge_surface_chain_codomain(chain, curves.output());
        }
        let image = |i| [0, 1].map(|half| Point(images.nth(2 * i + half, 2 * count)));
        Ok(([0, 1].map(|i| Curve(curves.nth(i, 2))), (0..count).map(image).collect()))
    }
}
