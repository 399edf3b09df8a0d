//! Copies each sample of the manual's page on clients into a file, so that it is compiled as it stands.

use std::path::Path;
use std::{env, error::Error, fs};

const PAGE: &str = "../docs/clients.md";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={PAGE}");
    let (page, directory) = (fs::read_to_string(PAGE)?, env::var("OUT_DIR")?);
    let samples = page.split("```rust,ignore").skip(1).filter_map(|rest| rest.split("```").next());
    for (number, sample) in (1..).zip(samples) {
        fs::write(Path::new(&directory).join(format!("sample_{number}.rs")), sample)?;
    }
    Ok(())
}
