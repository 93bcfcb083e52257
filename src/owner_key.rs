//! The file through which a server hands its owner's key to the account that started it.

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};
use xpilot_client::OwnerKey;

/// Writes the key of the server that listens at `address` into the config folder. Only this account
/// can read the file, and dropping the result removes it.
///
/// # Errors
/// The folder cannot be found, made or written to.
pub fn keep(address: SocketAddr, key: &OwnerKey) -> io::Result<TempPath> {
    let folder = xpilot_settings::config_folder();
    write(&folder.ok_or(io::ErrorKind::NotFound)?, address, key)
}

fn write(folder: &Path, address: SocketAddr, key: &OwnerKey) -> io::Result<TempPath> {
    std::fs::create_dir_all(folder)?;
    // A temporary file is private from its making on, and takes the place of an old one in one step.
    let mut file = NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", key.reveal())?;
    let path = path(folder, address);
    file.persist(&path)?;
    TempPath::try_from_path(path)
}

/// The key of the server that answers at `server`, if this account runs it.
///
/// It is offered to no other server, since that one could pass the proof on to ours.
pub(crate) fn read(folder: &Path, server: SocketAddr) -> Option<OwnerKey> {
    // Only an address of this machine can be bound.
    std::net::UdpSocket::bind((server.ip(), 0)).ok()?;
    let everywhere = match server {
        SocketAddr::V4(_) => IpAddr::from(Ipv4Addr::UNSPECIFIED),
        SocketAddr::V6(_) => std::net::Ipv6Addr::UNSPECIFIED.into(),
    };
    let paths = [server.ip(), everywhere].map(|ip| path(folder, (ip, server.port()).into()));
    let text = (paths.iter()).find_map(|path| std::fs::read_to_string(path).ok())?;
    OwnerKey::parse(text.trim())
}

fn path(folder: &Path, address: SocketAddr) -> PathBuf {
    let port = address.port();
    folder.join(match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => format!("owner-key-{port}"),
        ip => format!("owner-key-{port}-{ip}").replace(':', "_"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_is_found_for_its_own_server_alone_and_goes_with_it() {
        let (folder, key) = (tempfile::tempdir().unwrap(), OwnerKey::random());
        let found = |server: &str| read(folder.path(), server.parse().unwrap());
        let files = ["0.0.0.0:7", "127.0.0.1:8"]
            .map(|address| write(folder.path(), address.parse().unwrap(), &key).unwrap());
        for own in ["127.0.0.1:7", "127.0.0.1:8"] {
            assert_eq!(found(own).as_ref(), Some(&key), "{own}");
        }
        for other in ["192.0.2.1:7", "127.0.0.2:8", "127.0.0.1:9"] {
            assert_eq!(found(other), None, "{other}");
        }
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            assert_eq!(files[0].metadata().unwrap().permissions().mode() & 0o077, 0);
        }
        drop(files);
        assert_eq!(found("127.0.0.1:7"), None);
    }
}
