//! What walls, dressings, roof and glass are made of.

mod mix;
mod palette;
mod weathering;

use std::fmt;
use std::str::FromStr;

use lancet_blocks::Kind;
pub use mix::{BadMaterial, Material};
pub(crate) use palette::Palette;
use serde::Deserialize;
pub(crate) use weathering::Weathering;

/// A material for each part of a building. Whatever is not given is left to the plan or the style.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Materials {
    pub walls: Option<Material>,
    /// The cut stone of mouldings, quoins, tracery and copings.
    pub dressings: Option<Material>,
    pub roof: Option<Material>,
    pub glass: Option<Material>,
    /// Doors, upper floors and roof trusses.
    pub timber: Option<Material>,
    pub floor: Option<Material>,
}

impl Materials {
    pub const KEYS: [&str; 6] = ["walls", "dressings", "roof", "glass", "timber", "floor"];

    /// Walls and dressings of one material.
    pub fn of_stone(material: Material) -> Self {
        Self { walls: Some(material.clone()), dressings: Some(material), ..Self::default() }
    }

    /// With those of `other` for what is not given.
    pub fn or(mut self, mut other: Self) -> Self {
        for (own, fallback) in self.slots().into_iter().zip(other.slots()) {
            *own = own.take().or(fallback.take());
        }
        self
    }

    /// Each that is given, with its key.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, &Material)> {
        let all = [&self.walls, &self.dressings, &self.roof, &self.glass, &self.timber, &self.floor];
        Self::KEYS.into_iter().zip(all).filter_map(|(key, material)| Some((key, material.as_ref()?)))
    }

    /// Reads `brick`, or `walls=brick, dressings=sandstone, roof=70%deepslate_tiles,30%tuff`. A material without a key
    /// is for walls and dressings. `find` gives the material for a name, so that a caller can add its own.
    pub fn parse_with<E: From<BadMaterial>>(
        text: &str,
        mut find: impl FnMut(&str) -> Result<Material, E>,
    ) -> Result<Self, E> {
        let mut entries: Vec<(Option<&str>, String)> = Vec::new();
        for item in text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty()) {
            match (item.split_once('='), entries.last_mut()) {
                (Some((key, name)), _) => entries.push((Some(key.trim()), name.trim().into())),
                (None, Some((_, mix))) => *mix = format!("{mix},{item}"),
                (None, None) => entries.push((None, item.into())),
            }
        }
        let mut materials = Self::default();
        for (key, name) in entries {
            let Some(key) = key else {
                materials = Self::of_stone(find(&name)?);
                continue;
            };
            let is_meant = |own: &&str| own.trim_end_matches('s') == key.to_lowercase().trim_end_matches('s');
            let index = Self::KEYS.iter().position(is_meant).ok_or_else(|| BadMaterial::Key(key.into()))?;
            *materials.slots()[index] = Some(find(&name)?);
        }
        Ok(materials)
    }

    /// Fails on a block that would be left out without a word, such as a torch in the walls.
    pub fn check(&self) -> Result<(), BadMaterial> {
        for (key, material) in self.given() {
            let (kinds, wanted): (&[_], _) = match key {
                "glass" => (&[Kind::Pane, Kind::Glass], "a colour, a pane, bars or a block of glass"),
                "roof" => (&[Kind::Full, Kind::Stairs, Kind::Slab], "a whole block, or a mix such as slate"),
                _ => (&[Kind::Full], "a whole block, or a mix such as stone-brick"),
            };
            let blocks = || material.blocks().iter().map(|(block, _)| block);
            let has_body = blocks().any(|block| kinds.contains(&Kind::of(block)));
            if let Some(block) = blocks().find(|block| !has_body || !palette::has_use_for(block)) {
                let block = block.short_name().into();
                return Err(BadMaterial::Shape { key, material: material.to_string(), block, wanted });
            }
        }
        Ok(())
    }

    pub(crate) fn slots(&mut self) -> [&mut Option<Material>; 6] {
        [&mut self.walls, &mut self.dressings, &mut self.roof, &mut self.glass, &mut self.timber, &mut self.floor]
    }
}

impl FromStr for Materials {
    type Err = BadMaterial;

    fn from_str(text: &str) -> Result<Self, BadMaterial> {
        Self::parse_with(text, str::parse)
    }
}

impl fmt::Display for Materials {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.given().map(|(key, material)| format!("{key}={material}"))).join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_name_is_the_stonework_and_keys_override_it() {
        let materials: Materials =
            "Stone Bricks; Dressing = quartz, roof=3%tuff, 1%stone,glass=light blue".parse().unwrap();
        assert_eq!(materials.to_string(), "walls=stone-brick, dressings=quartz, roof=3%tuff,1%stone, glass=light-blue");
        assert_eq!(materials.to_string().parse::<Materials>().unwrap(), materials);
        assert!(matches!("rof=tuff".parse::<Materials>(), Err(BadMaterial::Key(_))));
        assert!(matches!("marble".parse::<Materials>(), Err(BadMaterial::Name(_))));
    }

    #[test]
    fn a_block_that_cannot_play_its_part_is_refused() {
        let checked = |text: &str| text.parse::<Materials>().unwrap().check().map_err(|fault| fault.to_string());
        for (text, fault) in [
            ("walls=torch", "torch cannot be built as walls"),
            ("walls=70%stone,30%torch", "torch cannot be built as walls"),
            ("floor=oak_stairs", "oak_stairs cannot be built as floor"),
            ("roof=red", "red_stained_glass_pane cannot be built as roof"),
            ("glass=stone", "stone cannot be built as glass"),
        ] {
            assert!(checked(text).is_err_and(|own| own.contains(fault)), "{text}: {:?}", checked(text));
        }
        for text in
            ["limestone", "roof=oak_stairs", "glass=iron_bars", "timber=oak_planks,iron_door", "create:limestone"]
        {
            assert_eq!(checked(text), Ok(()), "{text}");
        }
        assert!(crate::Styles::built_in().all().iter().all(|style| style.materials.check().is_ok()));
    }
}
