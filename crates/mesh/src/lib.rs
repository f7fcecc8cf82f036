//! Meshes, scans, city models and maps, as plans and as blocks.
