//! Writes the unit tests' sample files into `corpus`, each in the folder of its target.

fn main() -> std::io::Result<()> {
    for (index, (target, bytes)) in lancet_fuzz::samples::all().into_iter().enumerate() {
        let folder = format!("{}/corpus/{target}", env!("CARGO_MANIFEST_DIR"));
        std::fs::create_dir_all(&folder)?;
        std::fs::write(format!("{folder}/sample-{index}"), bytes)?;
    }
    Ok(())
}
