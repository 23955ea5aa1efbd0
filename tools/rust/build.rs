//! Links the installed isoforge that pkg-config finds. It is linked statically, so a program runs anywhere.

use std::{env, path::Path, process::Command};

fn main() {
    println!("cargo:rerun-if-env-changed=PKG_CONFIG_PATH");
    if env::var_os("CLIPPY_ARGS").is_some() {
        return; // it links nothing
    }
    let package =
        if env::var_os("CARGO_FEATURE_PROTOCOLS").is_some() { "isoforge-protocols" } else { "isoforge" };
    let found = Command::new("pkg-config")
        .args(["--static", "--libs", package])
        .output()
        .expect("pkg-config is needed");
    assert!(found.status.success(), "install isoforge, and put its lib/pkgconfig on PKG_CONFIG_PATH");

    for flag in String::from_utf8_lossy(&found.stdout).split_whitespace() {
        if let Some(folder) = flag.strip_prefix("-L") {
            println!("cargo:rustc-link-search=native={folder}");
        } else if let Some(name) = flag.strip_prefix("-l") {
            println!(
                "cargo:rustc-link-lib={}={name}",
                if name.starts_with("isoforge") { "static" } else { "dylib" }
            );
        } else if let (Some(folder), true) = (Path::new(flag).parent(), flag.ends_with("/libomp.so")) {
            println!("cargo:rustc-link-search=native={}\ncargo:rustc-link-lib=omp", folder.display());
        }
    }
}
