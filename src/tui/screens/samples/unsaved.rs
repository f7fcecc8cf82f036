//! Samples as windows, for a dataset or for the backup.

use lancet_parts::dataset::{DEFAULT_KIND, Origin, Window};

use super::{Samples, ShownSample};

impl ShownSample {
    /// With its kind and its credit.
    pub fn to_window(&self) -> Window {
        let mut window = Window::new(self.build.clone(), Origin::Generated);
        window.provenance.builder = self.builder();
        if !self.kind.eq_ignore_ascii_case(DEFAULT_KIND) {
            window.labels.insert("kind".into(), self.kind.as_str().into());
        }
        window
    }
}

impl Samples {
    /// The kept ones that are in no file.
    pub fn unsaved(&self) -> Vec<&ShownSample> {
        self.kept().into_iter().filter(|sample| !sample.is_saved).collect()
    }
}
