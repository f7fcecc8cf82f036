//! Small buildings for tests to learn from. They are model-authored.

use lancet_blocks::{BlockState, Build};

use crate::{Options, RuleTracery, Styles, Template, TemplateOptions, generate};

pub fn drawn(size: [usize; 3], block: impl Fn([i32; 3]) -> &'static str) -> Build {
    Build::from_fn(size, |pos| block(pos.map(|part| part as i32)).parse::<BlockState>().unwrap())
}

/// Two storeys of posts and plaster on a lawn, with a tree, a chimney, a chest and a sign. Its walls run from 3 to 19 in
/// x and from 3 to 11 in z, and its ground floor is at y = 1.
pub fn timber_house() -> Build {
    drawn([29, 20, 15], |[x, y, z]| {
        let [along, across] = [x - 3, z - 3];
        let run = across.min(8 - across);
        let is_inside = (0..=16).contains(&along) && run >= 0;
        let is_wall = is_inside && (run == 0 || along == 0 || along == 16);
        let bay = if run == 0 { along % 4 } else { across % 4 };
        match [along, y, across] {
            [_, 0, _] => "dirt",
            [_, 1, _] if is_inside => "cobblestone",
            [_, 1, _] => "grass_block",
            [23, 2..=5, 4] => "oak_log",
            [21..=25, 6..=8, 2..=6] => "oak_leaves",
            [5, 12..=17, 2] => "bricks",
            [-1..=17, _, -1..=9] if y == 11 + run => match across {
                4 => "dark_oak_planks",
                ..4 => "dark_oak_stairs[facing=south,half=bottom]",
                _ => "dark_oak_stairs[facing=north,half=bottom]",
            },
            [6, 2, 8] => "spruce_door[facing=north,half=lower]",
            [6, 3, 8] => "spruce_door[facing=north,half=upper]",
            [4, 3, 9] => "oak_wall_sign[facing=south]",
            [12, 2, 9] | [2, 2, 1] => "chest",
            [9, 2, 0] => "spawner",
            _ if !is_inside || y > 11 + run => "air",
            _ if is_wall && bay == 0 => "spruce_log[axis=y]",
            [_, 6, _] => "spruce_planks",
            [_, 3 | 4 | 8 | 9, _] if is_wall && bay == 2 && (along, across, y) != (6, 8, 4) => "glass_pane",
            _ if is_wall => "white_terracotta",
            _ => "air",
        }
    })
}

/// Three storeys of concrete, with ribbons of glass and a flat roof. It has no ground.
pub fn modern_block() -> Build {
    drawn([22, 14, 12], |[x, y, z]| {
        let [is_end, is_side] = [x == 0 || x == 21, z == 0 || z == 11];
        match [x, y, z] {
            [10, 1, 11] => "birch_door[facing=north,half=lower]",
            [10, 2, 11] => "birch_door[facing=north,half=upper]",
            [_, 13, _] if is_end || is_side => "smooth_quartz_slab",
            [_, 0 | 4 | 8 | 12, _] => "white_concrete",
            [_, 2 | 3 | 6 | 7 | 10 | 11, _] if is_end != is_side => "light_blue_stained_glass",
            _ if is_end || is_side => "gray_concrete",
            _ => "air",
        }
    })
}

pub fn own(template: Template, style: &str) -> Build {
    let plan = template.plan(&TemplateOptions::default()).unwrap();
    let options = Options { style: Some(style.into()), ..Options::default() };
    generate(&plan, &Styles::built_in(), &options, &mut RuleTracery).unwrap().build
}
