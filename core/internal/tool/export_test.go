package tool

// ProgramNames returns every name in the table.
func ProgramNames() (names []string) {
	for _, p := range programs {
		names = append(names, p.names.list()...)
	}
	return names
}
