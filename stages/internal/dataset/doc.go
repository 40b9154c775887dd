// Package dataset keeps the books of a folder of Parquet parts, so that a run can be killed at any
// moment and go on later, and so that the shards of a run can share the folder without talking to
// each other.
//
// The folder has these files. Readers of Parquet folders skip the names that start with _ or a dot.
//
//	part-00003-000012.parquet      part 12 of shard 3
//	_run.json                      the format version, the settings, the inputs, the version of
//	                               the rules for reading them, and the number of shards
//	_shard-00003.json              the shard's parts with their checksums, and where it goes on
//	.run.lock, .shard-00003.lock   locks
//
// A part is written under a hidden name, synced, renamed, and only then recorded. A resume removes
// any part that was not recorded. _run.json is written again only when the set grows. A folder of a
// newer format version is refused.
//
// A second run of the same shard is refused. The lock is the kernel's, so a dead run holds none.
// Linux passes it on to an NFS server, unless the mount has nolock or local_lock. On a file system
// that has no locks, the run warns and goes on. The lock is tested on local file systems only.
package dataset
