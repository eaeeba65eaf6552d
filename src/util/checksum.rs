//! CRC-32, for the files that the WebAssembly engine must be able to check too.

/// Goes on from the checksum `initial`, which is 0 for a plain CRC-32. The library's tables would add
/// 16 KB to what the web board downloads for a first move.
pub(crate) fn crc32(initial: u32, bytes: &[u8]) -> u32 {
    if cfg!(target_family = "wasm") {
        return crc32_by_bytes(initial, bytes);
    }
    let mut hasher = crc32fast::Hasher::new_with_initial(initial);
    hasher.update(bytes);
    hasher.finalize()
}

fn crc32_by_bytes(initial: u32, bytes: &[u8]) -> u32 {
    const POLYNOMIAL: u32 = 0xedb8_8320;
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * POLYNOMIAL);
    let table: [u32; 256] = std::array::from_fn(|byte| (0..8).fold(byte as u32, shift));
    let step = |crc: u32, &byte: &u8| (crc >> 8) ^ table[usize::from(crc as u8 ^ byte)];
    !bytes.iter().fold(!initial, step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_small_version_agrees_with_the_library() {
        let bytes: Vec<u8> = (0..2000u32).map(|n| (n * n / 7) as u8).collect();
        for length in [0, 1, 17, 2000] {
            let (initial, part) = (length as u32 / 2, &bytes[..length]);
            assert_eq!(crc32_by_bytes(initial, part), crc32(initial, part));
        }
    }
}
