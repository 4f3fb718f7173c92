//! The variables that hide devices and reorder them.

use rosehip_runtime::StartError;

use crate::Devices;

/// Each chooses among the devices that the one before it leaves.
const VARIABLES: [&str; 2] = ["ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"];

pub fn apply(mut devices: Devices) -> Result<Devices, StartError> {
    for variable in VARIABLES {
        let Some(list) = std::env::var_os(variable) else { continue };
        let uuids: Vec<_> = devices.iter().map(|device| device.properties().uuid).collect();
        let mut all: Vec<_> = devices.into_iter().map(Some).collect();
        let listed = listed(&list.to_string_lossy(), &uuids);
        // A device that is listed again has already been taken.
        devices = listed.into_iter().filter_map(|ordinal| all[ordinal].take()).collect();
        if devices.is_empty() {
            return Err(StartError::NoDevice(format!("{variable} hides them all")));
        }
    }
    Ok(devices)
}

/// The ordinals that a list names, by number or as `GPU-uuid`, up to the first that names none.
fn listed(list: &str, uuids: &[[u8; 16]]) -> Vec<usize> {
    let ordinal = |entry: &str| match entry.strip_prefix("GPU-") {
        Some("") => None,
        Some(start) => uuids.iter().position(|uuid| {
            let digits: String = uuid.iter().map(|byte| format!("{byte:02x}")).collect();
            uuid.starts_with(start.as_bytes()) || digits.starts_with(&start.replace('-', ""))
        }),
        None => entry.parse().ok().filter(|&ordinal| ordinal < uuids.len()),
    };
    list.split(',').map(str::trim).map_while(ordinal).collect()
}

#[test]
fn a_list_ends_at_its_first_bad_entry() {
    let uuids = [*b"aaaaaaaaaaaaaaaa", *b"bbbbbbbbbbbbbbbb", [0xc1; 16]];
    assert_eq!(listed("2, 0", &uuids), [2, 0]);
    assert_eq!(listed("1,-1,0", &uuids), [1]);
    assert_eq!(listed("0,3,1", &uuids), [0]);
    assert_eq!(listed("GPU-bbbb,GPU-c1c1c1c1-c1c1,GPU-", &uuids), [1, 2]);
    assert!(listed("", &uuids).is_empty());
}
