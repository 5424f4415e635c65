; The per-user installer. It needs no administrator. Define VERSION, ROOT and INSTALLER.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user

!include LogicLib.nsh
!include MUI2.nsh

!define APP "NBFreq Desktop"
!define PROGRAM "$INSTDIR\nbfreq-desktop.exe"
!define STUDY "NBFreq.Study"
!define CLASSES "Software\Classes"
!define OPEN_WITH "${CLASSES}\Applications\nbfreq-desktop.exe"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\NBFreqDesktop"

Name "${APP}"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\${APP}"
BrandingText "${APP} ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${APP}"
VIAddVersionKey FileDescription "${APP} installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "See THIRD-PARTY-LICENCES.txt"

!define MUI_ICON "${ROOT}\build\nbfreq\nbfreq.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs ${APP} ${VERSION} for you alone. It needs no administrator."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only what we installed, so a study that was saved in this folder survives.
!macro RemoveProgram
  ; A running program cannot be deleted, and must not lose its libraries.
  ${Do}
    ClearErrors
    Delete "${PROGRAM}"
    ${IfNot} ${Errors}
      Delete "$INSTDIR\nbfreq.exe"
    ${EndIf}
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "${APP} is still open; close it, then choose Retry." /SD IDCANCEL IDRETRY`
      Abort
    ${EndIf}
  ${Loop}
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\THIRD-PARTY-LICENCES.txt"
!macroend

!macro RefreshFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${ROOT}\dist\nbfreq-desktop\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${APP}.lnk" "${PROGRAM}"

  WriteRegStr HKCU "${CLASSES}\.nbfreq" "" "${STUDY}"
  WriteRegStr HKCU "${CLASSES}\${STUDY}" "" "NBFreq study"
  WriteRegStr HKCU "${CLASSES}\${STUDY}\DefaultIcon" "" '"${PROGRAM}",0'
  WriteRegStr HKCU "${CLASSES}\${STUDY}\shell\open\command" "" '"${PROGRAM}" "%1"'
  ; Offered under "Open with" for data files, whose usual program stays as it is.
  WriteRegStr HKCU "${OPEN_WITH}\shell\open\command" "" '"${PROGRAM}" "%1"'

  WriteRegStr HKCU "${UNINSTALL}" DisplayName "${APP}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
  !insertmacro RefreshFileTypes
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${APP}.lnk"
  DeleteRegKey HKCU "${CLASSES}\.nbfreq"
  DeleteRegKey HKCU "${CLASSES}\${STUDY}"
  DeleteRegKey HKCU "${OPEN_WITH}"
  DeleteRegKey HKCU "${UNINSTALL}"
  !insertmacro RefreshFileTypes
SectionEnd
