//! The targets for 3-D models.

use std::path::Path;
use std::{env, fs, process};

pub use lancet_mesh::samples;
use lancet_mesh::{Model, ModelError, Placement, Shell, ShellOptions, Sizing};

/// Reads `bytes` as a file with that extension, and makes a shell or a plan of what was read.
pub fn exercise(extension: &str, bytes: &[u8]) {
    let read = match extension {
        "mtl" => read_with_materials(bytes),
        _ => Model::decode(&Path::new("a").with_extension(extension), bytes),
    };
    // The fuzzer changes bytes more readily than lengths, so their sum makes the choice.
    let choice = bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % 32;
    if let Err(fault) = read.and_then(|model| use_model(model, choice)) {
        assert!(!fault.to_string().is_empty());
    }
}

fn use_model(model: Model, choice: usize) -> Result<(), ModelError> {
    for mesh in model.meshes() {
        assert!(mesh.positions.iter().all(|position| position.is_finite()));
        assert!(mesh.triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < mesh.positions.len()));
    }
    // Guessing and fitting take far longer than reading, so only some inputs get them.
    let size = Some(Sizing::Longest(14.0));
    let placement = Placement { size, select: vec!["all".into()], ..Placement::default() };
    match choice {
        0 => drop(model.place(&placement)?.recover(&|_| {})?),
        1..4 => {
            let shell = Shell::of(&model.place(&placement)?, &ShellOptions::default(), &|_| {})?;
            assert_eq!(shell.structure().unwrap().size(), shell.size);
        }
        _ => {}
    }
    Ok(())
}

/// Materials are read only from beside a model.
fn read_with_materials(bytes: &[u8]) -> Result<Model, ModelError> {
    let folder = env::temp_dir().join(format!("lancet-fuzz-{}", process::id()));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("house.obj"), samples::obj()).unwrap();
    fs::write(folder.join("house.mtl"), bytes).unwrap();
    Model::read(&folder.join("house.obj"), &|_| {})
}
