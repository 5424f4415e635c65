<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nbfreq-study">
    <comment>NBFreq study</comment>
    <sub-class-of type="application/zip"/>
    <icon name="nbfreq-desktop"/>
    <glob pattern="*.nbfreq"/>
  </mime-type>
</mime-info>
