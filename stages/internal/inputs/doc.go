// Package inputs lists the files of folders and archives, opens them, and shares them out.
//
// # What is corpus
//
// A folder is read with its sub-folders in natural order (2 before 10), and symbolic links are
// followed. A file that you name is always read. In a folder or an archive these are left out, and
// one notice lists them:
//
//   - files and folders whose name starts with a dot or _, such as .git, _SUCCESS and __MACOSX;
//   - the side files of a data set or a system, such as state.json, dataset_info.json, *.crc,
//     Thumbs.db and desktop.ini;
//   - a corpus's papers, such as README*, LICENSE*, COPYING, CHANGELOG, AUTHORS and stats.xml;
//   - backups and logs, such as a.txt~, *.bak, *.orig and *.log;
//   - scripts, settings, schemas, media and office files, by extension: *.py, *.yml, *.dtd, *.svg,
//     *.pdf, *.docx and more;
//   - in a folder, a file that has no format's extension, and starts as a script or as binary data.
//
// Unless all are of the first two kinds, the notice is a warning, so that -q does not hide it. Of a
// data set of crossbranch's own, the recorded parts are read and nothing else.
//
// With --include, only what matches is read, whatever that list says. A name that starts with a dot
// or _ needs a pattern that does too. With --exclude-files, what matches is left out. A pattern has
// a shell's *, ? and [a-z], and matches the name of a file or of a folder above it. With slashes it
// matches several names in a row.
//
// When many files earn the same notice, it is shown for three and then counted. Routine counts,
// such as that of Penn's empty elements, are added up over all files. A byte of a name that is not
// UTF-8 is spelled out in the column "source", as in caf\xE9.txt.
//
// # Partitions
//
// A sub-folder named year=2020, as Spark and pyarrow write them, gives the sentences under it the
// kept column "year". The column holds whole numbers if all its values are such, and else strings.
// If --keep-columns is given, it must name the column.
//
// # Archives
//
// A zip or tar file is read as a folder is, and nothing is unpacked to disk. A tar file may be
// compressed with gzip, bzip2, xz or zstd. A member's source is texts.zip/a.txt. A run on an
// archive can be sharded and resumed.
//
//   - A tar file is read in its own order, and is gone through once beforehand to list it. Without
//     its end blocks it counts as cut off.
//   - Links, archives inside an archive, and all but the last of several members of one name are
//     left out.
//   - An archive cannot come from a pipe, and an encrypted one is refused.
//   - An archive may have 2,000,000 members, and unpack to 256 MiB plus 200 times its own size.
//     Past that it is refused before its members are read: unpack it yourself.
package inputs
