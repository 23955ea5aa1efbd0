//! Isogeny-based cryptography on any prime, over the C interface of an installed isoforge.
//!
//! ```
//! use isoforge::{number, random_scalar, Chain, Curve, Field};
//!
//! let field = Field::fp2("sike-p434")?;
//! let curve = Curve::new(&field.element(6))?;
//! let degree = number("2^216")?;
//! let basis = curve.torsion_basis_vartime(&degree)?;
//! let kernel = curve.ladder3(&basis, &random_scalar(&degree)?);
//!
//! let mut chain = Chain::new(&field, &degree, 1)?;
//! let isogeny = chain.walk(&curve, &kernel, &mut [])?;
//! println!("j = {}", isogeny.j_invariant());
//! # Ok::<(), isoforge::Error>(())
//! ```
//!
//! Integers are little-endian bytes. A value borrows its field and is wiped when it is dropped. Mixing the values of two
//! fields panics. As in C, the time does not depend on secrets unless a name ends in `_vartime` or text is involved.
#![warn(missing_docs)]

mod chain;
#[cfg(feature = "protocols")]
mod csidh;
mod curve;
mod error;
mod ffi;
mod field;
mod memory;
mod number;
mod point;
#[cfg(feature = "protocols")]
mod sidh;
#[cfg(feature = "protocols")]
mod sike;
#[cfg(feature = "protocols")]
mod sqisign;
mod surface;

pub use chain::{Chain, Isogeny};
#[cfg(feature = "protocols")]
pub use csidh::{Csidh, CsidhOptions, KeyFormat};
pub use curve::{Curve, Point};
pub use error::{Error, Result};
pub use field::{Element, Field};
pub use memory::Secret;
pub use number::{number, random_scalar};
pub use point::FullPoint;
#[cfg(feature = "protocols")]
pub use sidh::{Party, Sidh};
#[cfg(feature = "protocols")]
pub use sike::Sike;
#[cfg(feature = "protocols")]
pub use sqisign::Sqisign;
pub use surface::SurfaceChain;
