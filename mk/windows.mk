# The real Windows binary, under Wine. On Debian: apt-get install wine wine64 gcc-mingw-w64-x86-64-win32
WINE_PREFIX = $(CURDIR)/.cache/wine
WINE_RANDOM = $(WINE_PREFIX)/drive_c/windows/system32/bcryptprimitives.dll
WITH_WINE = WINEPREFIX='$(WINE_PREFIX)' WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='

.PHONY: test-windows
test-windows: .cache/dist/windows-amd64 $(WINE_RANDOM)
	rm -rf '$(WINE_PREFIX)'/drive_c/users/*/Temp/portao*
	$(WITH_WINE) GOOS=windows GOARCH=amd64 go test -trimpath -count=1 -exec wine ./hosts/native/internal/windows \
		-portao '$(CURDIR)/.cache/dist/windows-amd64'

$(WINE_RANDOM): mk/wine/bcryptprimitives.c
	mkdir -p '$(WINE_PREFIX)'
	$(WITH_WINE) wine wineboot --init
	x86_64-w64-mingw32-gcc -shared -o '$@' $< -ladvapi32
