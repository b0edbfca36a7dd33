//! The definitions of docs/algorithms.md, as slow and plain as they are written there. Nothing
//! here is shared with `src/`.

mod auth256;
mod block_cipher;
mod clhash;
mod prime;

pub fn digest(name: &str, key: &[u8], message: &[u8]) -> Vec<u8> {
    if key.is_empty() {
        return block_cipher::digest(name, message);
    }
    let (parameter, rest) = name.split_once('-').map_or((0, name), |(n, rest)| (n.parse().unwrap(), rest));
    match rest {
        "blake3" => blake3::keyed_hash(key.try_into().unwrap(), message).as_bytes().to_vec(),
        "clhash" => clhash::digest(key, message),
        "auth256" => auth256::digest(parameter, key, message),
        _ => {
            let (family, prime) = rest.split_at(rest.len() - 4);
            prime::digest(family, prime, parameter, key, message)
        }
    }
}
