<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-chagok-replay">
    <comment>Chagok replay</comment>
    <comment xml:lang="ko">차곡 리플레이</comment>
    <icon name="chagok"/>
    <glob pattern="*.chagok"/>
  </mime-type>
</mime-info>
