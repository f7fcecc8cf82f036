//! Writes the unit tests' sample files into `corpus`, each in the folder of its target.

use lancet_fuzz::{models, samples};

fn main() -> std::io::Result<()> {
    let all = [samples::all(), models::samples::all(), vec![("mtl", models::samples::MTL.into())]].concat();
    for (index, (target, bytes)) in all.into_iter().enumerate() {
        let folder = format!("{}/corpus/{target}", env!("CARGO_MANIFEST_DIR"));
        std::fs::create_dir_all(&folder)?;
        std::fs::write(format!("{folder}/sample-{index}"), bytes)?;
    }
    Ok(())
}
