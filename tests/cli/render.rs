//! `render`: its cameras, and its rule for files.

use image::RgbImage;

use crate::sandbox::{Sandbox, WHEEL, items, text};

const SKY: [u8; 3] = [158, 196, 242];

fn first_view(sandbox: &Sandbox, file: &str, flags: &str) -> RgbImage {
    let arguments = Vec::from_iter(["render", file, "--out", "views", "--force"].into_iter().chain(flags.split(' ')));
    image::open(sandbox.path(text(&sandbox.json(&arguments)["files"][0]))).unwrap().into_rgb8()
}

fn share_drawn(picture: &RgbImage) -> f32 {
    picture.pixels().filter(|pixel| pixel.0 != SKY).count() as f32 / picture.pixels().len() as f32
}

fn long_wall(sandbox: &Sandbox) -> &'static str {
    let flags =
        "stitch --windows 12 --width 5 --height 14 --sections 1 --window triplet-under-paired-panels --out wall.schem";
    sandbox.json(&Vec::from_iter(flags.split(' ')));
    "wall.schem"
}

#[test]
fn renders_are_square_with_the_build_inside_the_sky() {
    let sandbox = Sandbox::new();
    let rendered = sandbox.json(&["render", WHEEL, "--out", "views", "--views", "3"]);
    assert_eq!(items(&rendered["files"]).len(), 3);
    for file in items(&rendered["files"]) {
        let view = image::open(sandbox.path(text(file))).unwrap().into_rgb8();
        assert_eq!(view.width(), view.height());
        let rows: Vec<_> =
            view.enumerate_pixels().filter(|(.., pixel)| pixel.0 != SKY).map(|(_, row, _)| row).collect();
        assert!(rows[0] > 0 && rows[rows.len() - 1] < view.height() - 1 && rows.len() > 1000);
    }
}

#[test]
fn a_long_wall_fills_a_fitted_picture() {
    let sandbox = Sandbox::new();
    let wall = long_wall(&sandbox);
    let [standard, fitted] = ["--views 1", "--views 1 --fit"].map(|flags| first_view(&sandbox, wall, flags));
    assert!(share_drawn(&standard) < 0.05 && share_drawn(&fitted) > 0.3);
    assert!(fitted.width() == 448 && fitted.height() < 200);
    assert_eq!(first_view(&sandbox, wall, "--views 1 --fit --size 90x40").dimensions(), (90, 40));
}

#[test]
fn an_eye_sees_what_it_faces() {
    let sandbox = Sandbox::new();
    let wall = long_wall(&sandbox);
    let drawn =
        |target| share_drawn(&first_view(&sandbox, wall, &format!("--pixels 16 --eye 7,4,1.2 --target {target}")));
    assert_eq!([drawn("7,4,0"), drawn("7,4,9")], [1.0, 0.0]);
    let refuses =
        |flags: &[&str], fault| sandbox.refuses(&[&["render", wall, "--out", "no"], flags].concat(), &[fault]);
    refuses(&["--eye", "1,1,1", "--target", "1,1,1"], "no direction");
    refuses(&["--eye", "1,1,1", "--fit"], "Give one of them");
    refuses(&["--fov", "nan"], "from 5 to 120");
}

#[test]
fn one_file_in_the_way_stops_every_picture() {
    let sandbox = Sandbox::new();
    let wall = long_wall(&sandbox);
    let render = ["render", wall, "--out", "views", "--pixels", "16", "--turntable"];
    sandbox.write("views/wall.gif", "mine");
    sandbox.refuses(&render, &["wall.gif", "--force"]);
    assert!(!sandbox.path("views/wall-1.png").exists() && sandbox.read("views/wall.gif") == b"mine");
    assert_eq!(items(&sandbox.json(&[&render[..], &["--force"]].concat())["files"]).len(), 5);
    assert!(sandbox.read("views/wall.gif").starts_with(b"GIF"));
}
