//! LAS and LAZ point clouds, with their classes, colours and units.

mod layout;
mod units;

use std::collections::BTreeMap;
use std::io::{BufReader, Seek};

use glam::DVec3;
use las::{PointData, Reader};

use self::units::Units;
use super::lines::decode;
use super::{Input, credit};
use crate::error::ModelFault;
use crate::limit;
use crate::model::{Aabb, Mesh, Model, Object, SurfaceKind, UpAxis};
use crate::place::Crop;
use crate::progress::StageProgress;

/// About how many bytes of points are decoded at a time.
const BATCH_BYTES: u64 = 1 << 21;
/// The record in which a survey describes itself.
const DESCRIPTION: (&str, u16) = ("LASF_Spec", 3);

#[derive(Default)]
struct Cloud {
    positions: Vec<DVec3>,
    colours: Vec<[u16; 3]>,
}

pub fn read(input: Input) -> Result<Model, ModelFault> {
    let Input { length, crop, progress, .. } = input;
    let mut stream = BufReader::with_capacity(1 << 16, input.into_stream());
    layout::check(&mut stream, length, if crop.is_some() { limit::PASSED_POINTS } else { limit::POINTS })?;
    stream.rewind()?;
    let mut reader = Reader::new(stream).map_err(fault)?;
    let header = reader.header();
    let units = Units::of(header)?;
    let descriptions = header.all_vlrs().filter(|vlr| (vlr.user_id.as_str(), vlr.record_id) == DESCRIPTION);
    let descriptions = Vec::from_iter(descriptions.map(|vlr| decode(&vlr.data).into_owned()));
    let bounds = [header.bounds().min, header.bounds().max].map(|corner| DVec3::new(corner.x, corner.y, corner.z));
    let total = header.number_of_points();
    let batch = BATCH_BYTES / u64::from(header.point_format().len());

    let mut clouds = BTreeMap::<_, Cloud>::new();
    for done in (0..total).step_by(batch as usize) {
        progress(StageProgress { stage: "Reading", share: done as f32 / total as f32 });
        sort_points(&reader.read_points(batch).map_err(fault)?, units.vertical / units.horizontal, crop, &mut clouds);
        limit::check(limit::POINTS, clouds.values().map(|cloud| cloud.positions.len()).sum::<usize>())?;
    }
    if crop.is_some() && clouds.is_empty() {
        return Err(ModelFault::OutsideCrop(Crop::around(Aabb::around(bounds), UpAxis::Z)));
    }

    // Colours should fill 16 bits, but many files have them in the lower 8, and some leave them all black.
    let brightest = clouds.values().flat_map(|cloud| cloud.colours.as_flattened()).copied().max().unwrap_or(0);
    let shift = if brightest > 255 { 8 } else { 0 };
    let meshes = clouds.into_iter().map(|(kind, Cloud { positions, colours })| {
        let colours = colours.into_iter().filter(|_| brightest > 0).map(|colour| {
            let [red, green, blue] = colour.map(|channel| (channel >> shift) as u8);
            [red, green, blue, u8::MAX]
        });
        Mesh { positions, colours: colours.collect(), kind, ..Mesh::default() }
    });
    Ok(Model {
        objects: vec![Object { meshes: meshes.collect(), ..Object::default() }],
        up: Some(UpAxis::Z),
        metres_per_unit: Some(units.horizontal),
        credit: credit::in_comments(descriptions.iter().flat_map(|text| text.lines())),
        ..Model::default()
    })
}

fn sort_points(points: &PointData, height_factor: f64, crop: Option<Crop>, clouds: &mut BTreeMap<SurfaceKind, Cloud>) {
    let mut colours = points.rgb();
    for (((x, y), z), class) in points.x().zip(points.y()).zip(points.z()).zip(points.classification()) {
        let colour = colours.as_mut().and_then(Iterator::next);
        let position = DVec3::new(x, y, z * height_factor);
        if let Some(kind) = kind_of(class).filter(|_| crop.is_none_or(|crop| crop.contains(position, UpAxis::Z))) {
            let cloud = clouds.entry(kind).or_default();
            cloud.positions.push(position);
            cloud.colours.extend(colour.map(<[u16; 3]>::from));
        }
    }
}

/// By the standard classes of the ASPRS. `None` for noise.
fn kind_of(class: u8) -> Option<SurfaceKind> {
    match class {
        7 | 18 => None,
        2 | 8..=11 => Some(SurfaceKind::Ground),
        3..=5 => Some(SurfaceKind::Vegetation),
        6 => Some(SurfaceKind::Building),
        _ => Some(SurfaceKind::Unknown),
    }
}

fn fault(cause: las::Error) -> ModelFault {
    match cause {
        las::Error::Io(cause) => cause.into(),
        other => ModelFault::malformed(other),
    }
}
