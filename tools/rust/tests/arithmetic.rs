use isoforge::{number, Chain, Curve, Field, FullPoint, Point, Result, SurfaceChain};

#[test]
fn elements_compute_and_print() -> Result<()> {
    let field = Field::fp2("431")?;
    let (a, b) = (field.parse("2*i + 1")?, field.element_from_parts(&[3], &number("427")?)?);
    assert_eq!((&a * &b).to_string(), "2*i + 11");
    assert_eq!(&a + &b - &a, b);
    assert_eq!(a.invert().unwrap() * &a, field.element(1));
    assert_eq!(a.square().sqrt(), Some(-&a));
    assert_eq!(a.pow(&number("431")?), a.conjugate());
    assert_eq!((a.encode(), field.decode(&[1, 0, 2, 0])?), (vec![1, 0, 2, 0], a.clone()));
    assert!(field.element(0).is_zero() && field.element(0).invert().is_none());
    assert!(field.degree() == 2 && !Field::fp("431")?.parse("-1")?.is_square());

    let mut chosen = a.clone();
    chosen.assign_if(&b, false);
    assert_eq!(chosen, a);
    chosen.assign_if(&b, true);
    assert_eq!(chosen, b);
    Ok(())
}

#[test]
fn bad_input_is_an_error_with_its_cause() -> Result<()> {
    assert_eq!(Field::fp("2^64+1").err().unwrap().to_string(), "the modulus is not prime");
    assert_eq!(number("1\0").unwrap_err(), number("sike-p435").unwrap_err());
    let field = Field::fp2("431")?;
    assert_eq!(field.decode(&[]).unwrap_err().status(), 2);
    assert!(Curve::new(&field.element(2)).is_err() && Chain::new(&field, &[], 1).is_err());
    let curve = Curve::new(&field.element(6))?;
    assert!(
        curve.torsion_basis_vartime(&[5]).is_err()
            && curve.point(&field.element(1), &field.element(1)).is_err()
    );
    assert!(Chain::new(&field, &[16], 1)?.walk(&curve, &Point::infinity(&field), &mut []).is_err());
    Ok(())
}

#[test]
#[should_panic(expected = "different fields")]
fn fields_do_not_mix() {
    let (small, large) = (Field::fp("431").unwrap(), Field::fp("csidh-512").unwrap());
    drop(large.element(1) + small.element(1));
}

#[test]
fn threads_share_a_field_and_agree_on_a_curve() -> Result<()> {
    let field = Field::fp2("sike-p434")?;
    let start = Curve::new(&field.element(6))?;
    let degrees = [number("2^216")?, number("3^137")?];
    let bases = [start.torsion_basis_vartime(&degrees[0])?, start.torsion_basis_vartime(&degrees[1])?];
    let walk = |side: usize, basis: &[Point; 3]| -> Result<_> {
        let (curve, mut images) = (Curve::through(basis)?, bases[1 - side].clone());
        let curve = Curve::new(&field.decode(&curve.coefficient().encode())?)?;
        let kernel = curve.ladder3(basis, &[7 + side as u8]);
        curve.check_order_vartime(&kernel, &degrees[side])?;
        let j = Chain::new(&field, &degrees[side], 2)?.walk(&curve, &kernel, &mut images)?.j_invariant();
        Ok((images, j))
    };
    let (alice, bob) = std::thread::scope(|scope| {
        let alice = scope.spawn(|| walk(0, &bases[0]));
        (walk(1, &bases[1]).map(|bob| (alice.join().unwrap().unwrap().0, bob.0))).unwrap()
    });
    let shared = walk(0, &bob)?.1;
    assert!(shared == walk(1, &alice)?.1 && shared != start.j_invariant());
    Ok(())
}

#[test]
fn pairings_follow_an_isogeny() -> Result<()> {
    let field = Field::fp2("431")?;
    let curve = Curve::new(&field.element(6))?;
    let basis = curve.lift_basis(&curve.torsion_basis_vartime(&[16])?)?;
    let [p, q] = &basis;
    let r = curve.add(&curve.multiply(p, &[3]), &-q.clone());
    assert_eq!(curve.coordinates_vartime(&r, &basis, &[16])?, [[3], [15]]);
    let (x, y) = r.xy().unwrap();
    assert!(curve.point(&x, &y)? == r && curve.contains(&Point::new(&x)) && r.project().x() == Some(x));
    assert_eq!(
        curve.tate_vartime(&curve.multiply(p, &[3]), q, &[16])?,
        curve.tate_vartime(p, q, &[16])?.pow(&[3])
    );

    let kernel = &curve.torsion_basis_vartime(&[27])?[0];
    let mut chain = Chain::new(&field, &[27], 1)?;
    let mut isogeny = chain.walk(&curve, kernel, &mut [])?;
    let (codomain, image_p, image_q) =
        (isogeny.codomain()?, isogeny.evaluate_full_vartime(p)?, isogeny.evaluate_full_vartime(q)?);
    let pairing = curve.weil_vartime(p, q, &[16])?;
    assert_eq!(pairing.pow(&[8]), -field.element(1));
    assert_eq!(codomain.weil_vartime(&image_p, &image_q, &[16])?, pairing.pow(&[27]));
    assert!(isogeny.evaluate(kernel) == curve.ladder(kernel, &[27]) && codomain.is_supersingular_vartime());
    Ok(())
}

/// Kani's lemma: isogenies of degrees 3^3 and 5 from one curve give a (2^5, 2^5)-isogeny back to it.
#[test]
fn a_surface_splits_at_the_common_domain() -> Result<()> {
    let field = Field::fp2("2^40*3^3*5*25-1")?;
    let start = Curve::new(&field.element(6))?;
    let mut away = Chain::new(&field, &number("2^30")?, 1)?;
    let curve = away.walk(&start, &start.torsion_basis_vartime(&number("2^30")?)?[0], &mut [])?.codomain()?;
    let [p, q] = curve.lift_basis(&curve.torsion_basis_vartime(&[128])?)?;
    let side = |degree: u8| -> Result<(Curve, FullPoint, FullPoint)> {
        let mut chain = Chain::new(&field, &[degree], 1)?;
        let mut isogeny = chain.walk(&curve, &curve.torsion_basis_vartime(&[degree])?[0], &mut [])?;
        Ok((isogeny.codomain()?, isogeny.evaluate_full_vartime(&p)?, isogeny.evaluate_full_vartime(&q)?))
    };
    let ((e1, p1, q1), (e2, p2, q2)) = (side(27)?, side(5)?);
    let in_kernel = [e1.multiply(&p1, &[4]), e2.multiply(&p2, &[4])];
    let (codomain, images) =
        SurfaceChain::new(&field, 5, 1)?.walk(&[e1, e2], &[[p1, p2], [q1, q2]], 5, 2, &[in_kernel])?;
    assert_eq!(codomain[0].j_invariant(), curve.j_invariant());
    assert!(images.len() == 1 && images[0].iter().all(|half| half.x().is_none()));
    Ok(())
}
