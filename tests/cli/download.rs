//! Fetching a guide from a hub of the test's own, on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Sender, channel};
use std::{fs, thread};

use crate::sandbox::{Sandbox, TINY_GUIDE, printed, text};

const CUT_AT: usize = 5000;

/// Redirects as the hub does, and hangs up part of the way through any large file asked for whole.
fn serve(mut stream: TcpStream, starts: &Sender<usize>) {
    let request: Vec<_> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = request[0].split(' ').nth(1).unwrap();
    let reply = if let Some(file) = path.strip_prefix("/test/tiny/resolve/main/") {
        format!("HTTP/1.1 302 Found\r\nX-Repo-Commit: abc\r\nLocation: /{file}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n").into()
    } else {
        let range = request.iter().find_map(|line| line.strip_prefix("Range: bytes=")).unwrap();
        let start = range.trim_end_matches('-').parse().unwrap();
        starts.send(start).unwrap();
        let body = &fs::read(format!("{TINY_GUIDE}{path}")).unwrap()[start..];
        let head =
            format!("HTTP/1.1 206 Partial Content\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
        [head.as_bytes(), if start == 0 { &body[..body.len().min(CUT_AT)] } else { body }].concat()
    };
    stream.write_all(&reply).unwrap();
}

#[test]
fn a_cut_download_goes_on_and_is_then_cached() {
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    let (endpoint, (sender, starts)) = (format!("http://{}", hub.local_addr().unwrap()), channel());
    thread::spawn(move || hub.incoming().for_each(|stream| serve(stream.unwrap(), &sender)));

    let sandbox = Sandbox::new();
    let dream =
        ["dream", "a house", "--out", "d.schem", "--size", "4", "--steps", "1", "--guide", "test/tiny", "--json"];
    let online = || {
        let mut command = sandbox.command(&dream);
        for proxy in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY"] {
            command.env_remove(proxy).env_remove(proxy.to_lowercase());
        }
        command.env_remove("HF_HUB_OFFLINE").env("HF_ENDPOINT", &endpoint).output().unwrap()
    };
    assert!(text(&printed(&online(), 1)["error"]).starts_with("cannot download model.safetensors of test/tiny"));
    printed(&online(), 0);
    assert_eq!(Vec::from_iter(starts.try_iter()), [0, 0, 0, CUT_AT - 1]);
    let stored = sandbox.read("cache/models--test--tiny/snapshots/abc/model.safetensors");
    assert!(stored == sandbox.read(format!("{TINY_GUIDE}/model.safetensors")));
    printed(&sandbox.output(&dream), 0);
}
