//! Other people's models, in the folder that `LANCET_SHARED` names.

use std::path::{Path, PathBuf};

use lancet_support::files;

use super::*;
use crate::{ModelFormat, UpAxis};

fn models() -> PathBuf {
    Path::new(&std::env::var_os("LANCET_SHARED").unwrap()).join("models")
}

fn read(name: impl AsRef<Path>) -> Model {
    Model::read(&models().join(name), &|_| {}).unwrap()
}

#[test]
#[ignore = "needs the reference files"]
fn shared_meshes_have_their_known_triangles_and_stand_the_right_way_up() {
    for (name, triangles, up) in [
        ("big_ben.glb", 21_573, UpAxis::Y),
        ("pisa_tower.glb", 54_454, UpAxis::Y),
        ("colosseum.glb", 37_816, UpAxis::Y),
        ("taj_mahal_draco.glb", 190_016, UpAxis::Y),
        ("abspy_church.obj", 792, UpAxis::Z),
        ("engel_house.obj", 15_024, UpAxis::Z),
        ("delft_nieuwe_kerk.obj", 6163, UpAxis::Z),
        ("delft_courtyard.obj", 6200, UpAxis::Z),
        ("zurich_turret_house.obj", 909, UpAxis::Z),
    ] {
        let mut model = Model { up: None, ..read(Path::new("meshes").join(name)) };
        assert_eq!((model.triangle_count(), model.up_axis()), (triangles, up), "{name}");
        // The same shape the other way up.
        let (sign, other) = if up == UpAxis::Y { (-1.0, UpAxis::Z) } else { (1.0, UpAxis::Y) };
        let positions = model.meshes_mut().flat_map(|mesh| &mut mesh.positions);
        positions.for_each(|at| *at = DVec3::new(at.x, sign * at.z, -sign * at.y));
        assert_eq!(model.up_axis(), other, "{name}, laid over");
    }
    assert_eq!(read("points/munich_4903339.laz").point_count(), 6958);
    assert!(read("meshes/big_ben.glb").credit.unwrap().contains("jettrickdesign, CC-BY-4.0"));
}

#[test]
#[ignore = "needs the reference files"]
fn shared_gltf_variants_are_read_without_a_warning() {
    let inside = |folder: PathBuf| if folder.is_dir() { files::entries(&folder).unwrap() } else { Vec::new() };
    let paths = inside(models().join("gltf-variants")).into_iter().flat_map(inside).flat_map(inside);
    let all = Vec::from_iter(paths.filter(|path| ModelFormat::is_model(path)).map(read));
    assert!(all.len() >= 17 && all.iter().all(|model| model.warnings.is_empty()));
    for variant in ["Binary/Box.glb", "Draco/Box.gltf", "Embedded/Box.gltf"] {
        let model = read(format!("gltf-variants/Box/glTF-{variant}"));
        // Draco's quantising moves it by a thousandth.
        assert!((area(&model) - 6.0).abs() < 0.01 && colours(&model) == [Some([231, 0, 0, 255])], "{variant}");
    }
}
