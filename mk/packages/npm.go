package main

import "maps"

// npmPackages returns the package that people ask for, and one with each binary.
// The first lists the others as optional, and npm installs only the one that fits the machine.
func (r release) npmPackages() tree {
	packages := tree{name + "-" + r.version + ".tgz": r.npmFront()}
	for _, b := range r.binaries {
		fields := object{"name": b.npmName(), "os": []string{b.npmOS}, "cpu": []string{b.npmCPU}, "preferUnplugged": true}
		files := tree{"bin/" + b.program(): {data: b.data, executable: true}}
		packages[name+"-"+b.npmOS+"-"+b.npmCPU+"-"+r.version+".tgz"] = r.npmPackage(fields, files)
	}
	return packages
}

func (p platform) npmName() string { return "@" + name + "/" + p.npmOS + "-" + p.npmCPU }

// npmFront holds the library, its module, and the place that the binary takes on installing.
// That place is an .exe with no shebang on every system, or npm's shim on Windows would put an interpreter before it.
func (r release) npmFront() file {
	optional := object{}
	for _, p := range platforms {
		optional[p.npmName()] = r.version
	}
	return r.npmPackage(object{
		"name":                 name,
		"bin":                  object{"portao": "bin/portao.exe", "portao-node": "portao.cjs"},
		"exports":              object{"types": "./portao.d.cts", "default": "./portao.cjs"},
		"engines":              object{"node": ">=20"},
		"scripts":              object{"postinstall": "node install.cjs"},
		"optionalDependencies": optional,
	}, tree{
		"bin/portao.exe": script("npm/portao.sh"),
		"install.cjs":    script("npm/install.cjs"),
		"portao.cjs":     {data: read("wasm/node/portao.cjs"), executable: true},
		"portao.d.cts":   {data: read("wasm/node/portao.d.cts")},
		"example.mjs":    {data: read("wasm/node/example.mjs")},
		"portao.wasm":    {data: r.module},
		"README.md":      {data: read("README.md")},
	})
}

func (r release) npmPackage(fields object, files tree) file {
	maps.Copy(fields, object{
		"version": r.version, "description": description, "license": license, "homepage": homepage,
		"repository": object{"type": "git", "url": "git+" + homepage + ".git"},
	})
	return merge(files, r.papers, tree{"package.json": jsonFile(fields)}).under("package").tarball()
}
