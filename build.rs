fn main() {
    // `include_dir!` cannot tell cargo what it read.
    for dataset in ["starter", "starter-doorways", "starter-buttresses"] {
        println!("cargo:rerun-if-changed=data/{dataset}");
    }

    // Record where libtorch lies, so that the binary starts without a library path.
    let unix = std::env::var_os("CARGO_CFG_UNIX").is_some();
    if let (true, Ok(folder)) = (unix, std::env::var("DEP_TCH_LIBTORCH_LIB")) {
        println!("cargo:rustc-link-arg=-Wl,-rpath,{folder}");
    }
}
