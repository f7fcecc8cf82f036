//! The files that a model refers to.

use std::fs;
use std::io::Cursor;

use image::{ImageFormat, RgbImage};
use tempfile::TempDir;

use super::*;

const WALL: Option<Srgba> = Some([204, 204, 153, 255]);
const UNTEXTURED_ROOF: Option<Srgba> = Some([153, 51, 51, 255]);
const TILES: Option<Srgba> = Some([0, 0, 255, 255]);

/// Blue below and black above.
fn tiles(width: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_fn(width, 2, |_, y| [0, 0, 255 * y as u8].into()).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        lancet_support::files::write(&folder.path().join(name), content).unwrap();
    }
    folder
}

fn read_in(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> Result<Model, ModelError> {
    let path = folder.path().join("model").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    Model::read(&path, &|_| {})
}

/// The house, whose roof has a texture that it calls `name`.
fn textured(folder: &TempDir, name: &str) -> Result<Model, ModelError> {
    fs::write(folder.path().join("model/house.mtl"), samples::MTL.replace("tiles.png", name)).unwrap();
    read_in(folder, "house.obj", samples::obj())
}

#[test]
fn a_texture_is_found_as_its_authors_machine_would_name_it() {
    let folder = folder_with(&[("model/textures/Old tiles.png", &tiles(2))]);
    for name in ["textures/Old tiles.png", "TEXTURES\\old tiles.PNG", "C:\\Users\\ada\\Old tiles.png"] {
        let model = textured(&folder, name).unwrap();
        assert_eq!((colours(&model), model.warnings), (vec![WALL, TILES], vec![]), "{name}");
    }
}

#[test]
fn a_missing_texture_or_library_is_a_warning() {
    let folder = folder_with(&[("model/damaged.png", &tiles(2)[..40])]);
    let bare = read_in(&folder, "house.obj", samples::obj()).unwrap();
    assert!(colours(&bare) == [None, None] && bare.warnings[0].contains("house.mtl"), "{:?}", bare.warnings);
    for name in ["gone.png", "damaged.png"] {
        let model = textured(&folder, name).unwrap();
        assert!(colours(&model) == [WALL, UNTEXTURED_ROOF] && model.warnings[0].contains(name), "{:?}", model.warnings);
    }
}

#[test]
fn nothing_outside_the_folder_is_opened() {
    let folder = folder_with(&[("tiles.png", &tiles(2)), ("house.bin", &samples::gltf_buffer()), ("model/a", b"")]);
    let absolute = folder.path().join("tiles.png").display().to_string();
    let mut names = vec!["../tiles.png".into(), "a/../../tiles.png".into(), format!("file://{absolute}"), absolute];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../tiles.png", folder.path().join("model/link.png")).unwrap();
        names.push("link.png".into());
    }
    for name in names {
        let model = textured(&folder, &name).unwrap();
        assert!(colours(&model) == [WALL, UNTEXTURED_ROOF] && model.warnings[0].contains("outside"), "{name}");
    }
    for uri in ["../house.bin", "..%2Fhouse.bin"] {
        let document = samples::gltf(|own| own["buffers"][0]["uri"] = uri.into());
        assert_refused(read_in(&folder, "house.gltf", document), &["outside", "beside the model"]);
    }
}

#[test]
fn a_buffer_is_read_from_beside_the_model_and_must_be_there() {
    let folder = folder_with(&[("model/my house.bin", &samples::gltf_buffer())]);
    let naming = |uri: &str| samples::gltf(|own| own["buffers"][0]["uri"] = uri.into());
    assert_is_the_house(&read_in(&folder, "house.gltf", naming("my%20house.bin")).unwrap());
    assert_refused(read_in(&folder, "house.gltf", naming("gone.bin")), &["gone.bin", "beside the model"]);
}

#[test]
fn a_texture_past_the_limit_is_refused() {
    let folder = folder_with(&[("model/tiles.png", &tiles(16_385))]);
    assert_refused(textured(&folder, "tiles.png"), &["tiles.png", "16384", "Scale its textures down"]);
}
