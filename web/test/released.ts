/** People hold links like this one, so every release must open it. Never change it: add one for each new version. */
export const VERSION_1_LINK =
  "v1/play/H4sIAAAAAAAAAyWMMQ7CMBAEv7LaNCBFLijDA9Iipb3GJAdY2OcoMVBE_Id_8DFk0Y5mZqP5pOx4WjSF72dRtgw2Pwo7Dq4XExuaXsw5J8aW66wju7-CDaNfdcXDSohQm444Z79MyBcIh941QrzFXj5GCBuh2Bx0VCSFL9WpKOWn4uXjfTchGPJSbvmazcc9NqxF513SFtO-rq7Zx1png7CvNVtGfWpkd3j_AJ1HcmzPAAAA";
