//! STL, binary or text. A text file may hold several solids, which become objects.

use std::io::{BufReader, Read};

use glam::{DVec3, Vec3};

use super::lines::{Lines, decode, numbers};
use super::{Input, credit};
use crate::error::ModelFault;
use crate::limit;
use crate::model::{Mesh, Model, Object};

const HEADER: usize = 80;
/// A normal, three corners and two spare bytes.
const FACET: usize = 50;

pub fn read(mut input: Input) -> Result<Model, ModelFault> {
    // Many binary files start with `solid` too, but their count of facets has a byte that no text has.
    let head = input.head(HEADER as u64 + 4 + FACET as u64)?;
    let is_text = head.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
    let starts_as_text = decode(&head).to_lowercase().contains("solid");
    if is_text && starts_as_text { text(input) } else { binary(input) }
}

fn binary(input: Input) -> Result<Model, ModelFault> {
    let length = input.length;
    let mut reader = BufReader::with_capacity(1 << 16, input);
    let mut header = [0; HEADER];
    let mut count = [0; 4];
    reader.read_exact(&mut header)?;
    reader.read_exact(&mut count)?;
    let count = u32::from_le_bytes(count) as usize;
    limit::check(limit::TRIANGLES, count)?;
    if length < (HEADER + 4 + FACET * count) as u64 {
        return Err(ModelFault::Truncated);
    }
    let mut facets = Facets::default();
    let mut facet = [0; FACET];
    for _ in 0..count {
        reader.read_exact(&mut facet)?;
        let floats = facet.as_chunks::<4>().0;
        let corner = |first: usize| Vec3::from_array([0, 1, 2].map(|axis| f32::from_le_bytes(floats[first + axis])));
        facets.add([3, 6, 9].map(|first| corner(first).as_dvec3()))?;
    }
    let object = Object { meshes: vec![facets.mesh], ..Object::default() };
    Ok(Model { objects: vec![object], credit: credit::in_comments([&*decode(&header)]), ..Model::default() })
}

fn text(input: Input) -> Result<Model, ModelFault> {
    let mut lines = Lines::new(input);
    let mut model = Model::default();
    let mut facets = Facets::default();
    let mut name = None;
    let mut corners = Vec::new();
    let mut is_open = false;
    while let Some(line) = lines.next()? {
        let (word, rest) = line.statement();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        let mut take = || {
            if is("vertex") {
                match numbers::<3>(rest)? {
                    (corner, 3) if corners.len() < 3 => corners.push(DVec3::from_array(corner)),
                    _ => return Err(ModelFault::malformed("a facet is not three vertices of three coordinates")),
                }
                is_open = true;
            } else if is("endloop") {
                let triangle = corners[..].try_into().map_err(|_| ModelFault::malformed("a facet lacks a vertex"))?;
                facets.add(triangle)?;
                corners.clear();
            } else if is("solid") {
                name = (!rest.is_empty()).then(|| limit::short_name(rest));
                is_open = true;
            } else if is("endsolid") {
                limit::check(limit::OBJECTS, model.objects.len() + 1)?;
                model.objects.push(Object { name: name.take(), meshes: vec![facets.take()], ..Object::default() });
                is_open = false;
            }
            Ok(())
        };
        take().map_err(|fault| line.blame(fault))?;
    }
    if is_open { Err(ModelFault::Truncated) } else { Ok(model) }
}

#[derive(Default)]
struct Facets {
    mesh: Mesh,
    /// In all solids.
    count: usize,
}

impl Facets {
    /// How many of the latest vertices are searched for one to share. It saves about half of the memory.
    const RECENT: usize = 6;

    fn add(&mut self, corners: [DVec3; 3]) -> Result<(), ModelFault> {
        if !corners.iter().all(|corner| corner.is_finite()) {
            return Err(ModelFault::NotFinite);
        }
        self.count += 1;
        limit::check(limit::TRIANGLES, self.count)?;
        let positions = &mut self.mesh.positions;
        self.mesh.triangles.push(corners.map(|corner| {
            let mut recent = positions.len().saturating_sub(Self::RECENT)..positions.len();
            recent.rfind(|&index| positions[index] == corner).unwrap_or_else(|| {
                positions.push(corner);
                positions.len() - 1
            }) as u32
        }));
        Ok(())
    }

    fn take(&mut self) -> Mesh {
        std::mem::take(&mut self.mesh)
    }
}
