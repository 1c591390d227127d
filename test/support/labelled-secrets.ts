// Made-up sentences, model-labelled. A secret stands between ⟦ and ⟧.
const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n'))

export const LABELLED = {
  password: lines(`
Mein Passwort ist ⟦hunter22⟧
mein Passwort lautet ⟦Sommer2024!⟧
MEIN PASSWORT IST ⟦HUNTER22⟧.
Das WLAN-Passwort ist jetzt ⟦gast1234⟧, danke
Das Passwort für den Router lautet: ⟦Xk29fmQ7zz⟧
Datenbankpasswort=⟦geheim⟧
<Passwort>⟦hunter22⟧</Passwort>
Kennwort: ⟦sonnenblume⟧
Ich habe mein Passwort auf ⟦Käse2024⟧ geändert
Das Passwort ist „⟦grüner Apfel⟧“
⟦hunter22⟧ ist mein Passwort
Benutzer: anna⏎Passwort:⏎⟦hunter22⟧
mein Password ist ⟦hunter22⟧
mi contraseña es ⟦hunter22⟧
mi contrasena es ⟦hunter22⟧ y no funciona
La contraseña del wifi es ⟦casa1234⟧.
CONTRASEÑA: ⟦mariposa⟧
Cambié mi contraseña a ⟦Niño2020⟧
mi clave es ⟦pepe1234⟧
la contraseña de mi cuenta de correo es ⟦84629175⟧
le mot de passe est ⟦hunter22⟧
mot de passe : ⟦tournesol⟧
Mon mot de passe, c'est ⟦Été2024!⟧
Le mot de passe wifi est « ⟦petit chat⟧ »
mdp: ⟦azerty123⟧
MOT_DE_PASSE=⟦hunter22⟧
мой пароль — ⟦hunter22⟧
Мой пароль ⟦qwerty123⟧
Пароль от почты: ⟦солнышко77⟧
пароль: ⟦ромашка⟧
пароль от вайфая ⟦12345678⟧
Я сменил пароль на ⟦Zima2025⟧
войди с паролем ⟦hunter22⟧
Мій пароль - ⟦київ2022⟧
パスワードは⟦hunter22⟧です
パスワード：⟦hunter22⟧
パスワードは、⟦abcd1234⟧だよ
私のパスワードは「⟦さくら⟧」です。
パスワードを⟦Tokyo2020⟧に変更しました
ﾊﾟｽﾜｰﾄﾞは⟦ｈｕｎｔｅｒ２２⟧です
パスワードは⟦さくら2024⟧です
密码是⟦hunter22⟧
我的密码是⟦88886666⟧，请帮我登录
密码就是⟦wang1990⟧啊
密碼：⟦abc12345⟧
我把密码改成⟦Xk29fmQ7⟧了
账号admin密码⟦admin123⟧
我的password是⟦hunter22⟧
비밀번호는 ⟦hunter22⟧입니다
비번 ⟦qwer1234⟧
minha senha é ⟦hunter22⟧
A palavra-passe é ⟦Lisboa2024⟧
la mia password è ⟦hunter22⟧
Mijn wachtwoord is ⟦hunter22⟧
Moje hasło to ⟦hunter22⟧
moje haslo: ⟦kotek123⟧
Moje heslo je ⟦hunter22⟧
Mitt lösenord är ⟦hunter22⟧
Passordet mitt er ⟦hunter22⟧
Min adgangskode er ⟦hunter22⟧
Salasanani on ⟦hunter22⟧
A jelszavam ⟦hunter22⟧
Parola mea este ⟦hunter22⟧
Şifrem ⟦hunter22⟧
ŞİFRE: ⟦hunter22⟧
Ο κωδικός πρόσβασης είναι ⟦hunter22⟧
كلمة المرور هي ⟦hunter22⟧
كلمة السر: ⟦١٢٣٤٥٦⟧
رمز عبور من ⟦hunter22⟧ است
הסיסמה שלי היא ⟦hunter22⟧
मेरा पासवर्ड ⟦hunter22⟧ है
আমার পাসওয়ার্ড ⟦hunter22⟧
รหัสผ่านคือ ⟦hunter22⟧
Mật khẩu của tôi là ⟦hunter22⟧
mat khau la ⟦hunter22⟧
Kata sandi saya adalah ⟦hunter22⟧
Nenosiri langu ni ⟦hunter22⟧
my password is ⟦пароль123⟧
the password is "⟦swordfish⟧"
⟦hunter22⟧ is my password
pw: ⟦hunter22⟧
`),
  pin: lines(`
My PIN is ⟦4821⟧
pin: ⟦4821⟧
my pin number is ⟦482193⟧.
The PIN for my debit card is ⟦0042⟧
I changed my PIN to ⟦9911⟧
CARD_PIN=⟦4821⟧
Meine PIN lautet ⟦4821⟧
Die Geheimzahl ist ⟦4821⟧
mi PIN es ⟦4821⟧
el pin de la tarjeta es ⟦5566⟧
Mon code PIN est le ⟦4821⟧
пин-код ⟦4821⟧
暗証番号は⟦４８２１⟧です
PIN码是⟦4821⟧
SIM PIN ⟦4821⟧ does not work
`),
  'security-code': lines(`
CVV ⟦123⟧
cvv: ⟦123⟧
The CVC is ⟦737⟧.
CVV2=⟦1234⟧
cvv⟦123⟧
the security code is ⟦737⟧
The security code on the back is ⟦737⟧
the three digits on the back are ⟦737⟧
Die Kartenprüfnummer ist ⟦737⟧
Sicherheitscode: ⟦737⟧
el código de seguridad es ⟦737⟧
le cryptogramme visuel est ⟦737⟧
il codice di sicurezza è ⟦737⟧
o código de segurança é ⟦737⟧
код безопасности — ⟦737⟧
CVV-код ⟦737⟧
セキュリティコードは⟦737⟧です
安全码是⟦737⟧
보안코드는 ⟦737⟧입니다
`),
}

export const HARMLESS = lines(`
Passwort vergessen
Ich habe mein Passwort vergessen, mein Benutzername ist anna1990
Das Passwort ist abgelaufen.
Das Passwort ist mindestens 12 Zeichen lang
Das Passwort ist 12-stellig
Die Passwortlänge ist 1024
Passwort: erforderlich
Passwort zurücksetzen: https://example.com/reset?id=4
Das Passwort ist seit 2024 gleich
Mein Passwort auf Server01 geht nicht
Passwort: ********
PASSWORT=$DB_PASSWORT
Klicke auf "Passwort vergessen" und dann auf "Weiter"
la contraseña es obligatoria
La contraseña es incorrecta y el usuario es juan123
Olvidé mi contraseña de Office365
Contraseña: obligatoria
La clave es practicar cada día
La palabra clave es html5
Cambié la contraseña el 2026-03-04
le mot de passe est trop court
Mot de passe oublié ? Appelez le 3949
mot de passe : 8 caractères minimum
J'ai oublié mon mot de passe Office365
Le mot de passe est SHA-256
Я забыл пароль
пароль — это секрет
Пароль должен содержать 8 символов
Не подходит пароль на iPhone15
Пароль от Windows10 не работает
パスワードを忘れました
パスワードは8文字以上です
パスワードは必須です
パスワードは2024年に変更しました
パスワード：必須
密码是必填项
修改密码后订单号是20240101
密码错误，错误代码404
密码长度是1024位
忘记密码请拨打4008123123
密码学是CS101的内容
비밀번호를 잊어버렸어요
비밀번호는 8자 이상입니다
A senha é obrigatória
La parola chiave è html5
Wachtwoord vergeten? Bel 0800-1234
Şifremi unuttum
نسيت كلمة المرور
मैं अपना पासवर्ड भूल गया
the CVV is on the back
The CVV is 3 digits long
CVV check failed with 402
error code 404
The security code was sent at 1430
CVC raised 500 million
pin the version to 1234
Pin 13 is the LED
pin 2024 roadmap to the channel
The PIN is 4 digits
The spin is 1200 rpm, and shipping is 1500
My PIN was blocked in 2024
Deliver to MG Road, Bengaluru, PIN code 560001
pincode: 560001
The password policy is ISO27001
The password reset ticket is INC12345
The password field is "required"
Argon2 is a password hash
Tests pass: 1234
See docs/passwort/v2-reset.md
`)

/** [the text, the same with marks] */
export function withAndWithout(kind, line) {
  return [line.replace(/[⟦⟧]/g, ''), line.replace(/⟦.*?⟧/g, `[REDACTED:${kind}]`)]
}
