#![allow(warnings, clippy::all, clippy::unwrap_used)]
// OUT PIXELS FILE:SIZE:SELECT:AZ,EL[,zoom]:STYLE ; a row of source, overlay and building for each
use glam::{DVec3, Vec3};
use image::{Rgb, RgbImage, imageops};
use lancet_building::massing::Solid;
use lancet_building::{Options, RuleTracery, Styles, generate};
use lancet_mesh::*;
use lancet_render::{Camera, Scene, Textures};
use std::time::Instant;

fn source(placed: &PlacedModel, shift: DVec3, camera: &Camera, [w, h]: [u32; 2]) -> RgbImage {
    let [eye, f, r, d] = camera.frame().map(Vec3::from);
    let mut image = RgbImage::from_pixel(w, h, Rgb([190, 210, 235]));
    let mut depth = vec![f32::MAX; (w * h) as usize];
    let project = |p: DVec3| {
        let v = (p + shift).as_vec3() - eye;
        let z = v.dot(f);
        Vec3::new(
            w as f32 / 2.0 + v.dot(r) / r.length_squared() / z * h as f32 / 2.0,
            h as f32 / 2.0 * (1.0 + v.dot(d) / d.length_squared() / z),
            z,
        )
    };
    let mut put = |x: i32, y: i32, z: f32, c: [u8; 3]| {
        if x >= 0 && y >= 0 && x < w as i32 && y < h as i32 && z < depth[(y * w as i32 + x) as usize] {
            depth[(y * w as i32 + x) as usize] = z;
            image.put_pixel(x as u32, y as u32, Rgb(c));
        }
    };
    for mesh in placed.model.meshes() {
        for &p in mesh.points() {
            let q = project(p);
            let g = (255.0 * p.y / placed.extent.y) as u8;
            for k in 0..9 {
                put(q.x as i32 + k % 3, q.y as i32 + k / 3, q.z, [g, (g as u32 * 5 % 256) as u8, 60]);
            }
        }
        for &t in &mesh.triangles {
            let p = mesh.corners(t);
            let n = (p[1] - p[0]).cross(p[2] - p[0]).normalize_or_zero().as_vec3();
            let n = if n.dot(f) > 0.0 { -n } else { n };
            let light = 0.6 + 0.4 * n.dot(Vec3::new(0.3, 0.8, 0.52));
            let [a, b, c] = p.map(project);
            let area = (b - a).truncate().perp_dot((c - a).truncate());
            let (lo, hi) = (a.min(b).min(c), a.max(b).max(c));
            for y in (lo.y as i32).max(0)..=(hi.y as i32).min(h as i32) {
                for x in (lo.x as i32).max(0)..=(hi.x as i32).min(w as i32) {
                    let q = Vec3::new(x as f32 + 0.5, y as f32 + 0.5, 0.0);
                    let e = |u: Vec3, v: Vec3| (u - q).truncate().perp_dot((v - q).truncate()) / area;
                    let k = Vec3::new(e(b, c), e(c, a), e(a, b));
                    if k.min_element() >= 0.0 {
                        let col = mesh.colour_at(t, k).unwrap_or([230; 4]);
                        put(
                            x,
                            y,
                            1.0 / (k.x / a.z + k.y / b.z + k.z / c.z),
                            [0, 1, 2].map(|i| (col[i] as f32 * light) as u8),
                        );
                    }
                }
            }
        }
    }
    image
}

fn main() {
    let a: Vec<String> = std::env::args().skip(1).collect();
    let w: u32 = a[1].parse().unwrap();
    let h = w * 3 / 4;
    let mut sheet = RgbImage::new(3 * w, (a.len() as u32 - 2) * h);
    let textures = Textures::open(None).unwrap();
    let styles = Styles::built_in();
    for (row, spec) in (0..).zip(&a[2..]) {
        let p: Vec<&str> = spec.split(':').chain([""; 5]).collect();
        let path = if p[0].starts_with('/') { p[0].to_string() } else { format!("/work/shared/models/{}", p[0]) };
        let size = p[1]
            .trim_end_matches('h')
            .parse()
            .ok()
            .map(|n| if p[1].contains('h') { Sizing::Height(n) } else { Sizing::Scale(n) });
        let placed = Model::read(path.as_ref(), &|_| {})
            .and_then(|m| m.place(&Placement { size, select: vec![p[2].into()], ..Default::default() }));
        let t = Instant::now();
        let (placed, found) = match placed.and_then(|p| p.recover(&|_| {}).map(|f| (p, f))) {
            Ok(both) => both,
            Err(e) => {
                println!("{spec}: {e}");
                continue;
            }
        };
        let solid = Solid::of(&found.plan, &styles).unwrap();
        println!(
            "{spec}: {} volumes, IoU {:.3}, {:.1?}; {} {:?}",
            found.plan.volumes.len(),
            found.overlap(&solid),
            t.elapsed(),
            placed.summary(),
            found.warnings
        );
        std::fs::write(
            format!(
                "/work/scratch/tmp/survey/{}.toml",
                lancet_support::text::slug(&format!("{}{}", lancet_support::files::stem(p[0].as_ref()), p[2]), "x")
            ),
            found.plan.to_toml(),
        )
        .unwrap();
        if w < 10 {
            continue;
        }
        let options = Options { style: (!p[4].is_empty()).then(|| p[4].into()), ..Options::default() };
        let building = generate(&found.plan, &styles, &options, &mut RuleTracery).unwrap();
        println!(
            "   {} windows, {} doors, {} warnings {:?}",
            building.windows.len(),
            building.doors.len(),
            building.warnings.len(),
            building.warnings.first()
        );
        let v: Vec<f32> =
            if p[3].is_empty() { "325,28" } else { p[3] }.split(',').map(|x| x.parse().unwrap()).collect();
        let s = Vec3::from(solid.size().map(|x| x as f32));
        let corner = -Vec3::from(solid.origin().map(|x| x as f32));
        let middle = corner + s * Vec3::new(0.5, 0.48, 0.5);
        let camera = |origin: Vec3| {
            Camera::orbit((middle + origin).into(), 2.6 * s.length(), v[0], v[1])
                .with_field_of_view(20.0 / v.get(2).unwrap_or(&1.0))
        };
        let shift = found.transform.translation - placed.transform.translation;
        let plain = solid.build();
        let pictures = [
            source(&placed, shift, &camera(Vec3::ZERO), [w, h]),
            Scene::new(&plain, &textures).picture(&camera(-corner), [w, h]),
            Scene::new(&building.build, &textures)
                .picture(&camera(Vec3::from(building.origin.map(|x| x as f32))), [w, h]),
        ];
        for (column, picture) in (0..).zip(&pictures) {
            imageops::replace(&mut sheet, picture, column * w as i64, row * h as i64);
        }
    }
    sheet.save(&a[0]).unwrap();
}
