<?xml version="1.0" encoding="UTF-8"?>
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><titleLayout>NLIMC</titleLayout><animateIconify>no</animateIconify></theme>
  <desktops><number>1</number></desktops>
  <placement><center>yes</center></placement>
  <menu><file>/cua/desktop/etc/openbox/menu.xml</file><submenuShowDelay>0</submenuShowDelay></menu>
  <applications>
    <application type="normal"><maximized>yes</maximized><focus>yes</focus></application>
    <!-- The title of the window behind it shows, and can be clicked. -->
    <application class="cua-browser" role="browser">
      <maximized>no</maximized>
      <position force="yes"><x>0</x><y>-0</y></position>
      <size><width>100%</width><height>97%</height></size>
    </application>
  </applications>
  <keyboard>
    <keybind key="A-F4"><action name="Close"/></keybind>
    <keybind key="A-Tab"><action name="NextWindow"/></keybind>
    <keybind key="A-S-Tab"><action name="PreviousWindow"/></keybind>
    <keybind key="W-d"><action name="ToggleShowDesktop"/></keybind>
    <keybind key="W-a"><action name="ShowMenu"><menu>programs</menu></action></keybind>
    <keybind key="C-A-t"><action name="Execute"><command>xterm</command></action></keybind>
  </keyboard>
  <mouse>
    <context name="Client Titlebar">
      <mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
      <mousebind button="Right" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
    </context>
    <context name="Titlebar">
      <mousebind button="Left" action="Drag"><action name="Move"/></mousebind>
      <mousebind button="Left" action="DoubleClick"><action name="ToggleMaximize"/></mousebind>
    </context>
    <context name="Top Bottom Left Right TLCorner TRCorner BLCorner BRCorner">
      <mousebind button="Left" action="Drag"><action name="Resize"/></mousebind>
    </context>
    <context name="Close"><mousebind button="Left" action="Click"><action name="Close"/></mousebind></context>
    <context name="Iconify"><mousebind button="Left" action="Click"><action name="Iconify"/></mousebind></context>
    <context name="Maximize"><mousebind button="Left" action="Click"><action name="ToggleMaximize"/></mousebind></context>
    <context name="Root Icon">
      <mousebind button="Left" action="Click"><action name="ShowMenu"><menu>programs</menu></action></mousebind>
      <mousebind button="Right" action="Click"><action name="ShowMenu"><menu>programs</menu></action></mousebind>
    </context>
  </mouse>
</openbox_config>
