//! The part of `<isoforge/*.h>` that the crate calls. The headers state the contracts.
#![cfg_attr(not(feature = "protocols"), allow(dead_code))]

use std::ffi::c_void;
use std::os::raw::{c_char, c_int};

pub type Status = u32;
pub type Object = *mut c_void;
pub type Field = *const c_void;
// Elements, curves and points.
pub type In = *const u64;
pub type Out = *mut u64;

pub const INVALID_TEXT: Status = 107;
pub const MAX_NUMBER_BYTES: usize = 65536 / 8;
pub const MAX_DEGREE: u32 = 1 << 26;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PrimePower {
    pub prime: u32,
    pub exponent: u32,
}

/// Any struct of options, as far as its first members of 32 bits. The library takes the rest to be zero.
#[repr(C)]
pub struct Options {
    size: usize,
    members: [u32; 4],
}

impl Options {
    pub fn new(members: [u32; 4]) -> Self {
        Self { size: std::mem::size_of::<Self>(), members }
    }
}

#[repr(C)]
pub struct SikeSizes {
    pub public_key: usize,
    pub secret_key: usize,
    pub ciphertext: usize,
    pub shared_secret: usize,
}

#[repr(C)]
pub struct Bytes(pub *const u8, pub usize);

extern "C" {
    pub fn isoforge_status_message(status: Status) -> *const c_char;

    pub fn isoforge_number_from_text(bytes: *mut u8, length: *mut usize, text: *const c_char) -> Status;
    pub fn isoforge_random_scalar(k: *mut u8, bound: *const u8, length: usize) -> Status;
    pub fn isoforge_factor_vartime(
        factors: *mut PrimePower,
        count: *mut usize,
        n: *const u8,
        length: usize,
        bound: u32,
    ) -> Status;

    pub fn isoforge_field_create(
        field: *mut Object,
        modulus: *const u8,
        length: usize,
        options: &Options,
    ) -> Status;
    pub fn isoforge_field_destroy(field: Object);
    pub fn isoforge_field_degree(field: Field) -> u32;
    pub fn isoforge_element_size(field: Field) -> usize;
    pub fn isoforge_encoded_size(field: Field) -> usize;
    pub fn isoforge_decode(field: Field, r: Out, bytes: *const u8, length: usize) -> Status;
    pub fn isoforge_encode(field: Field, bytes: *mut u8, length: usize, a: In) -> Status;
    pub fn isoforge_element_from_text(field: Field, r: Out, text: *const c_char) -> Status;
    pub fn isoforge_element_text_size(field: Field) -> usize;
    pub fn isoforge_element_to_text(field: Field, text: *mut u8, size: usize, a: In) -> Status;
    pub fn isoforge_element_from_parts(
        field: Field,
        r: Out,
        real: *const u8,
        real_length: usize,
        imaginary: *const u8,
        imaginary_length: usize,
    ) -> Status;
    pub fn isoforge_set_small(field: Field, r: Out, value: u32);
    pub fn isoforge_add(field: Field, r: Out, a: In, b: In);
    pub fn isoforge_sub(field: Field, r: Out, a: In, b: In);
    pub fn isoforge_mul(field: Field, r: Out, a: In, b: In);
    pub fn isoforge_negate(field: Field, r: Out, a: In);
    pub fn isoforge_conjugate(field: Field, r: Out, a: In);
    pub fn isoforge_sqr(field: Field, r: Out, a: In);
    pub fn isoforge_invert(field: Field, r: Out, a: In) -> c_int;
    pub fn isoforge_sqrt(field: Field, r: Out, a: In) -> c_int;
    pub fn isoforge_pow(field: Field, r: Out, a: In, exponent: *const u8, length: usize);
    pub fn isoforge_equal(field: Field, a: In, b: In) -> c_int;
    pub fn isoforge_is_zero(field: Field, a: In) -> c_int;
    pub fn isoforge_is_square(field: Field, a: In) -> c_int;
    pub fn isoforge_select(field: Field, r: Out, a: In, b: In, condition: c_int);

    pub fn isoforge_curve_size(field: Field) -> usize;
    pub fn isoforge_curve_set(field: Field, curve: Out, a: In) -> Status;
    pub fn isoforge_curve_through(field: Field, curve: Out, p: In, q: In, difference: In) -> Status;
    pub fn isoforge_curve_coefficient(field: Field, a: Out, curve: In);
    pub fn isoforge_curve_j_invariant(field: Field, j: Out, curve: In);
    pub fn isoforge_curve_is_supersingular_vartime(field: Field, curve: In) -> c_int;
    pub fn isoforge_point_size(field: Field) -> usize;
    pub fn isoforge_point_set(field: Field, r: Out, x: In);
    pub fn isoforge_point_set_infinity(field: Field, r: Out);
    pub fn isoforge_point_x(field: Field, x: Out, p: In) -> c_int;
    pub fn isoforge_point_equal(field: Field, p: In, q: In) -> c_int;
    pub fn isoforge_point_is_on_curve(field: Field, p: In, curve: In) -> c_int;
    pub fn isoforge_ladder(field: Field, r: Out, p: In, k: *const u8, bits: usize, curve: In);
    pub fn isoforge_ladder3(
        field: Field,
        r: Out,
        p: In,
        q: In,
        difference: In,
        k: *const u8,
        bits: usize,
        curve: In,
    );
    pub fn isoforge_check_order_vartime(
        field: Field,
        p: In,
        order: *const PrimePower,
        count: usize,
        curve: In,
    ) -> Status;
    pub fn isoforge_torsion_basis_vartime(
        field: Field,
        basis: Out,
        order: *const PrimePower,
        count: usize,
        cofactor: *const u8,
        cofactor_bits: usize,
        curve: In,
        on_twist: c_int,
        seed: &mut u64,
    ) -> Status;

    pub fn isoforge_full_point_size(field: Field) -> usize;
    pub fn isoforge_full_point_set(field: Field, r: Out, x: In, y: In, curve: In) -> Status;
    pub fn isoforge_full_point_xy(field: Field, x: Out, y: Out, p: In) -> c_int;
    pub fn isoforge_full_point_equal(field: Field, p: In, q: In) -> c_int;
    pub fn isoforge_lift(field: Field, r: Out, p: In, curve: In) -> Status;
    pub fn isoforge_lift_basis(field: Field, r: Out, basis: In, curve: In) -> Status;
    pub fn isoforge_project(field: Field, r: Out, p: In);
    pub fn isoforge_full_point_negate(field: Field, r: Out, p: In);
    pub fn isoforge_full_point_add(field: Field, r: Out, p: In, q: In, curve: In);
    pub fn isoforge_full_point_mul(field: Field, r: Out, p: In, k: *const u8, bits: usize, curve: In);
    pub fn isoforge_weil_vartime(
        field: Field,
        r: Out,
        p: In,
        q: In,
        order: *const u8,
        length: usize,
        curve: In,
    ) -> Status;
    pub fn isoforge_tate_vartime(
        field: Field,
        r: Out,
        p: In,
        q: In,
        order: *const u8,
        length: usize,
        curve: In,
    ) -> Status;
    pub fn isoforge_coordinates_vartime(
        field: Field,
        j: *mut u8,
        k: *mut u8,
        length: usize,
        point: In,
        basis: In,
        order: *const PrimePower,
        count: usize,
        curve: In,
    ) -> Status;

    pub fn isoforge_chain_create(
        chain: *mut Object,
        field: Field,
        degree: *const PrimePower,
        count: usize,
        options: &Options,
    ) -> Status;
    pub fn isoforge_chain_destroy(chain: Object);
    pub fn isoforge_chain_walk(
        chain: Object,
        images: Out,
        points: In,
        count: usize,
        kernel: In,
        curve: In,
    ) -> Status;
    pub fn isoforge_chain_evaluate(chain: Object, images: Out, points: In, count: usize);
    pub fn isoforge_chain_evaluate_full_vartime(
        chain: Object,
        images: Out,
        points: In,
        count: usize,
        domain: In,
    ) -> Status;
    pub fn isoforge_chain_j_invariant(chain: Object, j: Out);
    pub fn isoforge_chain_codomain(chain: Object, codomain: Out) -> Status;

    pub fn isoforge_surface_chain_create(
        chain: *mut Object,
        field: Field,
        most_steps: u32,
        options: &Options,
    ) -> Status;
    pub fn isoforge_surface_chain_destroy(chain: Object);
    pub fn isoforge_surface_chain_walk(
        chain: Object,
        images: Out,
        points: In,
        count: usize,
        kernel: In,
        n: u32,
        extra: u32,
        domain: In,
    ) -> Status;
    pub fn isoforge_surface_chain_codomain(chain: Object, codomain: Out);

    pub fn isoforge_csidh_create(csidh: *mut Object, field: Field, options: &Options) -> Status;
    pub fn isoforge_ctidh_create(csidh: *mut Object, field: Field, set: u32, options: &Options) -> Status;
    pub fn isoforge_csidh_destroy(csidh: Object);
    pub fn isoforge_csidh_prime_count(csidh: Object) -> usize;
    pub fn isoforge_csidh_primes(csidh: Object) -> *const u32;
    pub fn isoforge_csidh_generate_secret(csidh: Object, secret: *mut i16, count: usize) -> Status;
    pub fn isoforge_csidh_validate(csidh: Object, key: *const u8, length: usize) -> Status;
    pub fn isoforge_csidh_act(
        csidh: Object,
        result: *mut u8,
        key: *const u8,
        length: usize,
        secret: *const i16,
        count: usize,
    ) -> Status;
    pub fn isoforge_csidh_key_size(csidh: Object, format: u32) -> usize;
    pub fn isoforge_csidh_secret_size(csidh: Object, format: u32) -> usize;
    pub fn isoforge_csidh_import_key(
        csidh: Object,
        key: *mut u8,
        length: usize,
        bytes: *const u8,
        size: usize,
        format: u32,
    ) -> Status;
    pub fn isoforge_csidh_export_key(
        csidh: Object,
        bytes: *mut u8,
        size: usize,
        key: *const u8,
        length: usize,
        format: u32,
    ) -> Status;
    pub fn isoforge_csidh_import_secret(
        csidh: Object,
        secret: *mut i16,
        count: usize,
        bytes: *const u8,
        size: usize,
        format: u32,
    ) -> Status;
    pub fn isoforge_csidh_export_secret(
        csidh: Object,
        bytes: *mut u8,
        size: usize,
        secret: *const i16,
        count: usize,
        format: u32,
    ) -> Status;

    pub fn isoforge_sidh_create(sidh: *mut Object, field: Field, options: &Options) -> Status;
    pub fn isoforge_sidh_destroy(sidh: Object);
    pub fn isoforge_sidh_secret_size(sidh: Object, party: u32) -> usize;
    pub fn isoforge_sidh_generate_secret(sidh: Object, party: u32, secret: *mut u8, length: usize) -> Status;
    pub fn isoforge_sidh_public_key(
        sidh: Object,
        party: u32,
        key: *mut u8,
        key_length: usize,
        secret: *const u8,
        secret_length: usize,
    ) -> Status;
    pub fn isoforge_sidh_agree(
        sidh: Object,
        party: u32,
        shared: *mut u8,
        shared_length: usize,
        key: *const u8,
        key_length: usize,
        secret: *const u8,
        secret_length: usize,
    ) -> Status;

    pub fn isoforge_sqisign_create(sqisign: *mut Object, field: Field, options: &Options) -> Status;
    pub fn isoforge_sqisign_destroy(sqisign: Object);
    pub fn isoforge_sqisign_verify(sqisign: Object, job: &[Bytes; 3]) -> Status;

    pub fn isoforge_sike_create(sike: *mut Object, field: Field, options: &Options) -> Status;
    pub fn isoforge_sike_destroy(sike: Object);
    pub fn isoforge_sike_get_sizes(sike: Object) -> *const SikeSizes;
    pub fn isoforge_sike_keygen(
        sike: Object,
        public: *mut u8,
        public_length: usize,
        secret: *mut u8,
        secret_length: usize,
        random: *const u8,
        random_length: usize,
    ) -> Status;
    pub fn isoforge_sike_encaps(
        sike: Object,
        ciphertext: *mut u8,
        ciphertext_length: usize,
        shared: *mut u8,
        shared_length: usize,
        public: *const u8,
        public_length: usize,
        random: *const u8,
        random_length: usize,
    ) -> Status;
    pub fn isoforge_sike_decaps(
        sike: Object,
        shared: *mut u8,
        shared_length: usize,
        secret: *const u8,
        secret_length: usize,
        ciphertext: *const u8,
        ciphertext_length: usize,
    ) -> Status;
}
