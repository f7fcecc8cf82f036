//! Files of prompts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::error::Result;
use crate::{files, text};

pub struct Listed {
    pub prompt: String,
    /// Its build's file name, which follows from the whole list and so is the same in every shard.
    name: String,
}

impl Listed {
    pub fn file(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.schem", self.name))
    }
}

/// One on each line. Blank lines, lines that start with `#` and repeats are left out.
pub fn read_prompts(path: &Path) -> Result<Vec<Listed>> {
    let (text, mut seen, mut names) = (files::read_text(path)?, HashSet::new(), HashSet::new());
    let lines = text
        .trim_start_matches('\u{feff}')
        .split(['\n', '\r'])
        .map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    let listed = |prompt: String| {
        let slug = text::slug(&prompt, "dream");
        let numbered = (1..).map(|number| if number == 1 { slug.clone() } else { format!("{slug}-{number}") });
        Some(Listed { name: numbered.into_iter().find(|name| names.insert(name.clone()))?, prompt })
    };
    let prompts = lines.filter(|line| !line.is_empty() && !line.starts_with('#') && seen.insert(line.clone()));
    let prompts = Vec::from_iter(prompts.filter_map(listed));
    if prompts.is_empty() { Err(files::malformed(path, "it has no prompt").into()) } else { Ok(prompts) }
}

#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub fn holds(self, place: usize) -> bool {
        place % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let numbers = text::numbers(&text.replace('/', " ")).filter(|[index, count]| index < count);
        numbers.map(|[index, count]| Self { index, count }).ok_or("a shard is K/N, with K from 0 to N-1, such as 0/4")
    }
}
