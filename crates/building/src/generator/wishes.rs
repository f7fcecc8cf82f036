//! Finding the wall that each wish means.

use std::ops::Range;

use lancet_blocks::Direction;

use super::bays::Bays;
use crate::geometry::spot;
use crate::plan::{Feature, Place, Wish};
use crate::site::{Body, Facade, Site};

pub struct Located {
    pub wish: Wish,
    /// The index of the face.
    pub face: usize,
    /// The columns that it is to be centred in.
    pub span: Range<i32>,
    /// Of its lowest row, if that was given.
    pub y: Option<i32>,
}

impl Located {
    /// The width and the height that were asked for.
    pub fn size(&self) -> [Option<i32>; 2] {
        [self.wish.width, self.wish.height].map(|extent| extent.map(|extent| extent as i32))
    }
}

pub fn has_portico(body: &Body, side: Direction) -> bool {
    body.volume.wishes.iter().any(|wish| wish.feature == Feature::Portico && wish.place == Place::Side(side))
}

/// Those of a body's wishes that are for `feature`. One for a side goes in the middle bay.
pub fn locate(site: &Site, body: &Body, bays: &[Bays], feature: Feature) -> Vec<Located> {
    let locate = |&wish: &Wish| {
        let faces = body.faces.iter().enumerate();
        match wish.place {
            Place::Side(side) => {
                let exposure = |(_, face): &(usize, &Facade)| {
                    let is_exposed = |&along: &i32| site.owner(face.cell(along, body.eaves - 1, 1)).is_none();
                    (
                        face.front == side,
                        !face.is_court,
                        !face.is_slanted,
                        (0..face.length()).filter(is_exposed).count(),
                    )
                };
                let (index, face) = faces.max_by_key(exposure)?;
                let is_central = matches!(
                    feature,
                    Feature::Gateway
                        | Feature::Oriel
                        | Feature::GreatWindow
                        | Feature::Rose
                        | Feature::Louvre
                        | Feature::Portico
                );
                let is_under_portico = feature == Feature::Door && has_portico(body, side);
                let is_central = is_central || is_under_portico;
                let bay = bays[index]
                    .nearest((face.length() - 1) / 2)
                    .filter(|_| !is_central || bays[index].spans.len() == 1);
                Some(Located { wish, face: index, span: bay.unwrap_or(1..face.length() - 1), y: None })
            }
            Place::At(at) => {
                let (index, face) = faces.min_by_key(|(_, face)| {
                    let [along, out] = face.locate(spot(at));
                    (out.abs() + (along - along.clamp(0, face.length() - 1)).abs(), -face.length())
                })?;
                // Of two middle blocks, the wish names the northern or the western.
                let [along, _] = face.locate(spot(at));
                let is_even = wish.width.is_some_and(|width| width % 2 == 0);
                let runs_forwards = face.right().step().iter().sum::<isize>() > 0;
                let reach = wish.width.map_or(3, |width| (width as i32 + 1) / 2 + 2);
                let start = along - reach + i32::from(is_even && runs_forwards);
                Some(Located {
                    wish,
                    face: index,
                    span: start..start + 2 * reach + i32::from(!is_even),
                    y: Some(at[1]),
                })
            }
        }
    };
    body.volume.wishes.iter().filter(|wish| wish.feature == feature).filter_map(locate).collect()
}
