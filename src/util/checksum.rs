//! The CRC-32 of the weights, which every build must be able to check.

/// The library's tables would add 16 KB to what the web board downloads for a first move.
pub(crate) fn crc32(bytes: &[u8]) -> u32 {
    match cfg!(target_family = "wasm") {
        true => crc32_by_bytes(bytes),
        false => crc32fast::hash(bytes),
    }
}

fn crc32_by_bytes(bytes: &[u8]) -> u32 {
    const POLYNOMIAL: u32 = 0xedb8_8320;
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * POLYNOMIAL);
    let table: [u32; 256] = std::array::from_fn(|byte| (0..8).fold(byte as u32, shift));
    let step = |crc: u32, &byte: &u8| (crc >> 8) ^ table[usize::from(crc as u8 ^ byte)];
    !bytes.iter().fold(!0, step)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_small_version_agrees_with_the_library() {
        let bytes: Vec<u8> = (0..2000u32).map(|n| (n * n / 7) as u8).collect();
        for part in [0, 1, 17, 2000].map(|length| &bytes[..length]) {
            assert_eq!(super::crc32_by_bytes(part), crc32fast::hash(part));
        }
    }
}
