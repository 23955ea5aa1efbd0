#![cfg(feature = "protocols")]

use isoforge::{Csidh, CsidhOptions, Field, KeyFormat, Party, Result, Sidh, Sike, Sqisign};

#[test]
fn csidh_takes_a_known_step() -> Result<()> {
    let field = Field::fp("419")?;
    let mut csidh = Csidh::new(&field, CsidhOptions { variable_time: true, ..Default::default() })?;
    assert_eq!(csidh.primes(), [3, 5, 7]);
    assert_eq!(csidh.public_key(&[1, 0, 0])?, [158, 0]);
    assert!(csidh.validate(&[158, 0]).is_ok() && csidh.validate(&[1, 0]).is_err());
    assert!(csidh.act(&[0], &[1, 0, 0]).is_err() && csidh.act(&[0, 0], &[1]).is_err());
    Ok(())
}

#[test]
fn ctidh_agrees_through_another_library_s_bytes() -> Result<()> {
    let mut ctidh = Csidh::ctidh(512, CsidhOptions::default())?;
    let (alice, bob) = (ctidh.generate_secret()?, ctidh.generate_secret()?);
    let (alice_key, bob_key) = (ctidh.public_key(&alice)?, ctidh.public_key(&bob)?);
    assert_eq!(*ctidh.act(&bob_key, &alice)?, *ctidh.act(&alice_key, &bob)?);

    let (key, secret) =
        (ctidh.export_key(&bob_key, KeyFormat::Highctidh)?, ctidh.export_secret(&bob, KeyFormat::Highctidh)?);
    assert!(key != bob_key && ctidh.import_key(&key, KeyFormat::Highctidh)? == bob_key);
    assert_eq!(*ctidh.import_secret(&secret, KeyFormat::Highctidh)?, *bob);
    Ok(())
}

#[test]
fn sidh_and_sike_agree() -> Result<()> {
    let field = Field::fp2("sike-p434")?;
    let mut sidh = Sidh::new(&field, 1)?;
    let (alice, bob) = (sidh.generate_secret(Party::Alice)?, sidh.generate_secret(Party::Bob)?);
    let (alice_key, bob_key) = (sidh.public_key(Party::Alice, &alice)?, sidh.public_key(Party::Bob, &bob)?);
    assert_eq!(*sidh.agree(Party::Alice, &bob_key, &alice)?, *sidh.agree(Party::Bob, &alice_key, &bob)?);

    let mut sike = Sike::new(&field, 1)?;
    let (public, secret) = sike.keygen()?;
    let (mut text, shared) = sike.encaps(&public)?;
    assert_eq!(*sike.decaps(&secret, &text)?, *shared);
    *text.last_mut().unwrap() ^= 1;
    assert_ne!(*sike.decaps(&secret, &text)?, *shared);
    Ok(())
}

#[test]
fn sqisign_accepts_a_signature_of_its_own_message_alone() -> Result<()> {
    const KEY: &str = "\
        C6E74E26383F9C730022E40387B1D9A0D8A8B256BE21EDA528DBA295260BEE014E2B71942AD3407BDB267A619884DF60\
        527AA74CAE79ABA39CFEF9DD94D3000304";
    const SIGNATURE: &str = "\
        9B81C310F66AF0F6EA8F5B784FD9BA925B51C37FC4D099FB6C705B3D8DE77D041BC84E4F6D5AA90D1D6C51C80BF28E42\
        89D973A12E20EAC4292ED0E94A4E6C010000932D44089E74BC732DF1A7B858C5D6FC050D6124A1028085B93E9E354D4B\
        D570D2595B2A3E44BA87E08B325CC117166055F94A97A06F637B8D0C88C5A55D3A9F3551C39D3161012B699A7BB29ED2\
        00010B17";
    let bytes = |hex: &str| -> Vec<u8> {
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
    };
    let field = Field::fp2("sqisign-248")?;
    let mut verifier = Sqisign::new(&field, 1)?;
    verifier.verify(&bytes(KEY), &bytes(SIGNATURE), b"isoforge 0")?;
    assert!(verifier.verify(&bytes(KEY), &bytes(SIGNATURE), b"isoforge 1").is_err());
    assert!(verifier.verify(&[], &[], &[]).is_err());
    Ok(())
}
